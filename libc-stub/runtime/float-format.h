/* Takes apart and rounds to any binary floating-point format.
 *
 * Soft float, strtod and printf all work on `struct unpacked`. The functions are inlined so that a
 * constant format folds away. */
#pragma once
#include "wide-int.h"

struct format {
  int precision, exponent_bits;
};
#define BINARY16 ((struct format){11, 5})
#define BINARY32 ((struct format){24, 8})
#define BINARY64 ((struct format){53, 11})
#define BINARY128 ((struct format){113, 15})
/* The x87 format, which unlike the others stores its leading bit. */
#define EXTENDED ((struct format){64, 15})
#define LONG_DOUBLE ((struct format){__LDBL_MANT_DIG__, __LDBL_MANT_DIG__ == 53 ? 11 : 15})

/* A finite number is significand * 2^(exponent - 127), with the significand's top bit set. Its
 * bottom bit is sticky: set if any nonzero bit was dropped. A NaN's payload is left-aligned. */
struct unpacked {
  enum { ZERO, FINITE, INFINITE, NOT_A_NUMBER } kind;
  bool negative;
  int exponent;
  u128 significand;
};
#define TOP_BIT ((u128)1 << 127)

union float_bits {
  u128 bits;
  float binary32;
  double binary64;
  long double long_double;
  _Float128 binary128;
#ifdef __FLT16_MAX__
  _Float16 binary16;
#endif
};

enum rounding { TO_NEAREST, DOWNWARD, UPWARD, TOWARD_ZERO };
enum { INEXACT = 1, UNDERFLOW = 2, OVERFLOW = 4, DIVIDE_BY_ZERO = 8, INVALID = 16 };

ALWAYS_INLINE enum rounding current_rounding(void) {
#if defined __x86_64__
  unsigned control;
  __asm__ volatile("stmxcsr %0" : "=m"(control));
  return control >> 13 & 3;
#elif defined __aarch64__
  u64 control;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  return (control >> 23 & 1) | (control >> 21 & 2);
#elif defined __dotnet__
  return TO_NEAREST;
#else
  u64 mode;
  __asm__ volatile("frrm %0" : "=r"(mode));
  return mode == 1 ? TOWARD_ZERO : mode == 2 ? DOWNWARD : mode == 3 ? UPWARD : TO_NEAREST;
#endif
}

/* Sets the hardware's flags by doing what raises them. */
static inline void raise_exceptions(int flags) {
  volatile float x;
  if (flags & INVALID) x = 0, x /= x;
  if (flags & DIVIDE_BY_ZERO) x = 0, x = 1 / x;
  if (flags & OVERFLOW) x = 0x1p100f, x *= x;
  if (flags & UNDERFLOW) x = 0x1p-100f, x *= x;
  if (flags & INEXACT) x = 0x1p100f, x += 1;
}

/* Whether to add one to a magnitude that was cut short. `half` is the first dropped bit or its
 * like, and `sticky` tells of anything after it. */
ALWAYS_INLINE bool rounds_away(enum rounding mode, bool negative, bool odd, bool half,
                               bool sticky) {
  if (mode == TO_NEAREST) return half & (sticky | odd);
  return (half || sticky) && mode == (negative ? DOWNWARD : UPWARD);
}

/* The number `magnitude` * 2^`scale`. */
ALWAYS_INLINE struct unpacked normalize(bool negative, u128 magnitude, int scale) {
  if (!magnitude) return (struct unpacked){ZERO, negative, 0, 0};
  int shift = leading_zeros_128(magnitude);
  return (struct unpacked){FINITE, negative, scale + 127 - shift, magnitude << shift};
}

ALWAYS_INLINE int stored_bits(struct format format) {
  return format.precision == 64 ? 64 : format.precision - 1;
}

ALWAYS_INLINE struct unpacked unpack(struct format format, u128 bits) {
  int all_ones = (1 << format.exponent_bits) - 1, bias = all_ones / 2;
  int field = (int)(bits >> stored_bits(format)) & all_ones;
  bool negative = bits >> (stored_bits(format) + format.exponent_bits) & 1;
  u128 fraction = bits << (129 - format.precision);
  if (field == all_ones)
    return (struct unpacked){fraction ? NOT_A_NUMBER : INFINITE, negative, 0, fraction};
  if (field == 0) return normalize(negative, fraction, -bias - 127);
  return (struct unpacked){FINITE, negative, field - bias, TOP_BIT | fraction >> 1};
}

/* Rounds a finite number. Returns its exponent field above its fraction. */
ALWAYS_INLINE u128 round_finite(struct format format, struct unpacked x, int *flags) {
  int all_ones = (1 << format.exponent_bits) - 1, field = x.exponent + all_ones / 2;
  int precision = format.precision;
  enum rounding mode = current_rounding();
  u128 significand = x.significand, infinity = (u128)all_ones << (precision - 1);
  bool tiny = field < 1;
  if (tiny) {
#ifndef __aarch64__
    // These ISAs judge tininess after rounding to full precision.
    u128 rest = significand << precision;
    if (field == 0 && ~significand >> (128 - precision) == 0)
      tiny = !rounds_away(mode, x.negative, true, rest >> 127, rest << 1 != 0);
#endif
    int shift = 1 - field;
    significand = shift > 127 ? 1 : significand >> shift | (significand << (128 - shift) != 0);
    field = 1;
  }
  u128 kept = significand >> (128 - precision), rest = significand << precision;
  kept += rounds_away(mode, x.negative, kept & 1, rest >> 127, rest << 1 != 0);
  if (rest) *flags |= tiny ? INEXACT | UNDERFLOW : INEXACT;
  // The leading bit, and any carry out of it, add to the exponent field.
  u128 bits = field < all_ones ? ((u128)(field - 1) << (precision - 1)) + kept : infinity;
  if (bits < infinity) return bits;
  *flags |= OVERFLOW | INEXACT;
  return infinity - !rounds_away(mode, x.negative, true, true, true);
}

/* Encodes `x`, rounded in the current direction, and adds the exceptions due to `*flags`. */
ALWAYS_INLINE u128 pack(struct format format, struct unpacked x, int *flags) {
  u128 bits = 0;
  if (x.kind == FINITE) {
    bits = round_finite(format, x, flags);
  } else if (x.kind != ZERO) {
    bits = (u128)((1 << format.exponent_bits) - 1) << (format.precision - 1);
    if (x.kind == NOT_A_NUMBER) bits |= (x.significand | TOP_BIT) >> (129 - format.precision);
  }
  if (stored_bits(format) == format.precision)
    bits = join(bits >> 63, (u64)(bits >> 63 != 0) << 63 | ((u64)bits & ~0UL >> 1));
  return bits | (u128)x.negative << (stored_bits(format) + format.exponent_bits);
}

ALWAYS_INLINE bool is_signaling(struct unpacked x) {
  return x.kind == NOT_A_NUMBER && !(x.significand & TOP_BIT);
}

/* `pack` for the result of an operation, which raises its exceptions. */
ALWAYS_INLINE u128 pack_and_raise(struct format format, struct unpacked x) {
  int flags = is_signaling(x) ? INVALID : 0;
  u128 bits = pack(format, x, &flags);
  if (flags) raise_exceptions(flags);
  return bits;
}
