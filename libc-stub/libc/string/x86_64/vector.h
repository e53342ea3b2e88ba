/* Strings sixteen bytes at a time with SSE2, which every x86-64 has. Only long ones ask whether
 * there is AVX2; each AVX2 loop is one asm statement, since the compiler must not see 256-bit
 * state. */
#pragma once
#include "arch/x86_64/cpu.h"
#include "string/words.h"

typedef char vector __attribute__((__vector_size__(16)));
typedef vector __attribute__((__may_alias__, __aligned__(1))) unaligned_vector;
#define AT_128(pointer) (*(unaligned_vector *)(pointer))

ALWAYS_INLINE vector broadcast(int byte) {
  vector result;
  __asm__("movd %1, %0\npshufd $0, %0, %0" : "=x"(result) : "r"((u8)byte * 0x01010101U));
  return result;
}

ALWAYS_INLINE vector zeros(void) { return (vector){0}; }

/* A bit for each byte in which the two agree. */
ALWAYS_INLINE u32 equal_bytes(vector a, vector b) {
  u32 marks;
  __asm__("pcmpeqb %2, %1\npmovmskb %1, %0" : "=r"(marks), "+x"(a) : "x"(b));
  return marks;
}

#define AVX_CLOBBERS "xmm0", "xmm1", "xmm2", "xmm3", "cc", "memory"
/* Fills ymm3 with the operand named `byte`. */
#define AVX_BROADCAST "vmovd %k[byte], %%xmm3\nvpbroadcastb %%xmm3, %%ymm3\n"
