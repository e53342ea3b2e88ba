/* Examining strings eight bytes at a time. An aligned word never crosses a page, so it is safe to
 * read one that holds any byte of the string. */
#pragma once
#include "internal.h"
#include <string.h>

typedef u64 __attribute__((__may_alias__)) word;
struct __attribute__((__packed__, __may_alias__)) unaligned_64 {
  u64 value;
};
struct __attribute__((__packed__, __may_alias__)) unaligned_32 {
  u32 value;
};
#define AT_64(pointer) (((struct unaligned_64 *)(pointer))->value)
#define AT_32(pointer) (((struct unaligned_32 *)(pointer))->value)

#define ONES 0x0101010101010101UL

ALWAYS_INLINE u64 repeated(int byte) { return (u8)byte * ONES; }

/* Nonzero if a byte is zero. The lowest set bit lies in the first such byte. */
ALWAYS_INLINE u64 zero_bytes(u64 x) { return (x - ONES) & ~x & ONES << 7; }

ALWAYS_INLINE size_t first_marked(u64 marks) {
#ifdef __riscv
  // RV64GC cannot count zeros: add up a one from each byte before the mark.
  return (((marks & -marks) - 1) >> 7 & ONES) * ONES >> 56;
#else
  return (size_t)__builtin_ctzl(marks) / 8;
#endif
}

ALWAYS_INLINE const word *word_at(const void *pointer) {
  return (const word *)((u64)pointer & -8UL);
}

/* Ones in the bytes of that word that precede `pointer`. */
ALWAYS_INLINE u64 bytes_before(const void *pointer) { return (1UL << (u64)pointer % 8 * 8) - 1; }
