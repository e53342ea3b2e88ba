/* Copying and filling memory with vectors. */
#include "string/x86_64/vector.h"

/* From this size the string instructions are fastest. */
enum { MICROCODE_THRESHOLD = 8192 };

/* Copies up to 128 bytes as overlapping pieces, all loaded before any is stored. */
ALWAYS_INLINE void copy_short(u8 *to, const u8 *from, size_t size) {
  const u8 *from_end = from + size;
  u8 *end = to + size;
  if (size < 16) {
    if (size >= 8) {
      u64 a = AT_64(from), b = AT_64(from_end - 8);
      AT_64(to) = a, AT_64(end - 8) = b;
    } else if (size >= 4) {
      u32 a = AT_32(from), b = AT_32(from_end - 4);
      AT_32(to) = a, AT_32(end - 4) = b;
    } else if (size) {
      u8 a = from[0], b = from[size / 2], c = from_end[-1];
      to[0] = a, to[size / 2] = b, end[-1] = c;
    }
    return;
  }
  vector first = AT_128(from), last = AT_128(from_end - 16);
  if (size > 32) {
    vector second = AT_128(from + 16), second_last = AT_128(from_end - 32);
    if (size > 64) {
      vector a = AT_128(from + 32), b = AT_128(from + 48), c = AT_128(from_end - 64),
             d = AT_128(from_end - 48);
      AT_128(to + 32) = a, AT_128(to + 48) = b, AT_128(end - 64) = c, AT_128(end - 48) = d;
    }
    AT_128(to + 16) = second, AT_128(end - 32) = second_last;
  }
  AT_128(to) = first, AT_128(end - 16) = last;
}

/* Copies `count` blocks of 64 bytes, each `step` on from the one before. */
ALWAYS_INLINE void copy_blocks(u8 *to, const u8 *from, size_t count, long step) {
  if (!cpu_has(CPU_AVX2)) {
    for (; count; count--, to += step, from += step) copy_short(to, from, 64);
    return;
  }
  __asm__ volatile(".p2align 4\n"
                   "1: vmovdqu (%1), %%ymm0\n"
                   "vmovdqu 32(%1), %%ymm1\n"
                   "vmovdqa %%ymm0, (%0)\n"
                   "vmovdqa %%ymm1, 32(%0)\n"
                   "add %3, %0\n"
                   "add %3, %1\n"
                   "dec %2\n"
                   "jnz 1b\n"
                   "vzeroupper"
                   : "+r"(to), "+r"(from), "+r"(count)
                   : "r"(step)
                   : AVX_CLOBBERS);
}

/* The two ends are loaded first and stored last; the aligned blocks between go in a safe order. */
static NOINLINE void *copy_long(u8 *to, const u8 *from, size_t size) {
  bool backward = (u64)to - (u64)from < size;
  if (size >= MICROCODE_THRESHOLD && !backward && (u64)from - (u64)to >= size &&
      ((u64)to - (u64)from) % 4096 >= 512) {
    u8 *at = to;
    __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(size) : : "memory");
    return to;
  }
  const u8 *tail = from + size - 64;
  vector a = AT_128(from), b = AT_128(from + 16), c = AT_128(tail), d = AT_128(tail + 16),
         e = AT_128(tail + 32), f = AT_128(tail + 48);
  size_t skipped = -(u64)to % 32, count = (size - skipped) / 64,
         start = skipped + (backward ? 64 * (count - 1) : 0);
  copy_blocks(to + start, from + start, count, backward ? -64 : 64);
  u8 *last = to + size - 64;
  AT_128(to) = a, AT_128(to + 16) = b, AT_128(last) = c, AT_128(last + 16) = d,
  AT_128(last + 32) = e, AT_128(last + 48) = f;
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if (size > 128) return copy_long(to, from, size);
  copy_short(to, from, size);
  return to;
}
ALIAS(memcpy, memmove);

ALWAYS_INLINE void fill_64(u8 *at, vector pattern) {
  AT_128(at) = pattern, AT_128(at + 16) = pattern, AT_128(at + 32) = pattern,
  AT_128(at + 48) = pattern;
}

static NOINLINE void *fill_long(u8 *memory, int byte, size_t size) {
  u8 *at = memory;
  if (size >= MICROCODE_THRESHOLD) {
    __asm__ volatile("rep stosb" : "+D"(at), "+c"(size) : "a"(byte) : "memory");
    return memory;
  }
  bool has_avx = cpu_has(CPU_AVX2);
  u8 *last = memory + size - 64;
  fill_64(memory, broadcast(byte)), fill_64(last, broadcast(byte));
  at = (u8 *)((u64)(memory + 64) & -64UL);
  if (!has_avx) {
    for (; at < last; at += 64) fill_64(at, broadcast(byte));
    return memory;
  }
  __asm__ volatile(AVX_BROADCAST ".p2align 4\n"
                                 "1: vmovdqa %%ymm3, (%0)\n"
                                 "vmovdqa %%ymm3, 32(%0)\n"
                                 "add $64, %0\n"
                                 "cmp %1, %0\n"
                                 "jb 1b\n"
                                 "vzeroupper"
                   : "+r"(at)
                   : "r"(last), [byte] "r"(byte)
                   : AVX_CLOBBERS);
  return memory;
}

void *memset(void *memory, int byte, size_t size) {
  u8 *at = memory, *end = at + size;
  if (size > 128) return fill_long(at, byte, size);
  if (size >= 16) {
    vector pattern = broadcast(byte);
    AT_128(at) = pattern, AT_128(end - 16) = pattern;
    if (size > 32) AT_128(at + 16) = pattern, AT_128(end - 32) = pattern;
    if (size > 64) fill_64(at, pattern), fill_64(end - 64, pattern);
  } else if (size >= 8) {
    AT_64(at) = AT_64(end - 8) = repeated(byte);
  } else if (size >= 4) {
    AT_32(at) = AT_32(end - 4) = repeated(byte);
  } else if (size) {
    at[0] = at[size / 2] = end[-1] = byte;
  }
  return memory;
}
