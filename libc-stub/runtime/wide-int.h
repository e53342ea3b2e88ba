/* Arithmetic on 128-bit integers that the runtime and the C library share. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef unsigned __int128 u128;
typedef __int128 i128;

#define ALWAYS_INLINE static inline __attribute__((__always_inline__))

ALWAYS_INLINE u64 high(u128 x) { return x >> 64; }
ALWAYS_INLINE u128 join(u64 upper, u64 lower) { return (u128)upper << 64 | lower; }

/* `x` is not zero. */
ALWAYS_INLINE int leading_zeros_128(u128 x) {
  return high(x) ? __builtin_clzl(high(x)) : 64 + __builtin_clzl(x);
}

/* Divides by a `divisor` whose top bit is set. The quotient must fit 64 bits. */
static inline u64 divide_128_by_64(u128 dividend, u64 divisor, u64 *remainder) {
#ifdef __x86_64__
  u64 quotient;
  __asm__("divq %4"
          : "=a"(quotient), "=d"(*remainder)
          : "0"((u64)dividend), "1"(high(dividend)), "r"(divisor)
          : "cc");
  return quotient;
#else
  // Schoolbook division in two 32-bit digits. Each estimate is at most two too large.
  u64 quotient = 0, rest = high(dividend), top = divisor >> 32, bottom = (u32)divisor;
  for (int shift = 32; shift >= 0; shift -= 32) {
    u64 next = (u32)((u64)dividend >> shift), digit = rest / top, left = rest - digit * top;
    while (digit >> 32 || (!(left >> 32) && digit * bottom > (left << 32 | next)))
      digit--, left += top;
    rest = (rest << 32 | next) - digit * divisor;
    quotient = quotient << 32 | digit;
  }
  *remainder = rest;
  return quotient;
#endif
}

/* One 64-bit digit of a long division: `*rest`, which is below `divisor`, followed by the digit
 * `next`. The divisor's top bit is set. Leaves the remainder in `*rest`. */
static inline u64 divide_192_by_128(u128 *rest, u64 next, u128 divisor) {
  u64 top = high(divisor), bottom = divisor, unused;
  u64 digit = high(*rest) == top ? ~0UL : divide_128_by_64(*rest, top, &unused);
  u128 left = *rest - (u128)digit * top;
  while (!high(left) && (u128)digit * bottom > join(left, next)) digit--, left += top;
  *rest = join(left, next) - (u128)digit * bottom;
  return digit;
}
