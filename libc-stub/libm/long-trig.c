/* Trigonometric functions of long double, and their inverses. */
#include "long-double.h"

/* x is `quarters` right angles and the result, which is at most pi / 4. As in trig.c, the
 * significand multiplies the bits of 1 / (2 pi) that do not make whole turns. */
static real reduce(real x, unsigned *quarters) {
  *quarters = 0;
  if (fabsl(x) < M_PI_4) return x;
  enum { WORDS = 6 };
  struct unpacked parts = from_long_double(x);
  size_t skipped = parts.exponent + 1;
  u64 turns[WORDS] = {0}; // Most significant first.
  for (int half = 0; half < 2; half++) {
    u64 factor = parts.significand >> 64 * half, carry = 0;
    for (int i = WORDS; i--;) {
      u128 sum = (u128)factor * turn_bits_at(skipped + 64 * (i + half)) + turns[i] + carry;
      turns[i] = sum, carry = high(sum);
    }
  }

  bool rounds_up = turns[0] >> 61 & 1;
  *quarters = (turns[0] >> 62) + rounds_up;
  if (parts.negative) *quarters = -*quarters;
  real fraction = 0;
  for (int i = WORDS; i--;)
    fraction = fraction * 0x1p-64L + ((rounds_up ? ~turns[i] : turns[i]) & (i ? ~0UL : ~0UL >> 2));
  fraction *= rounds_up != parts.negative ? -0x1p-62L : 0x1p-62L;
  return fraction * LONG_HALF_PI.hi + fraction * LONG_HALF_PI.lo;
}

/* sin(r + quarters pi / 2), for |r| <= pi / 4. */
static real sine(real r, unsigned quarters) {
  real result = quarters % 2 ? 1 : r, square = r * r, sum = 0;
  for (int n = BY_PRECISION(21, 31) - quarters % 2; n > 1; n -= 2)
    sum = (1 + sum) * square / (-n * (n - 1));
  if (r != 0) result += result * sum;
  return quarters & 2 ? -result : result;
}

void sincosl(real x, real *s, real *c) {
  if (!isfinite(x)) return (void)(*s = *c = outside_domain(x));
  unsigned quarters;
  real r = reduce(x, &quarters);
  *s = sine(r, quarters);
  *c = sine(r, quarters + 1);
}

static real turned_sine(real x, unsigned extra_quarters) {
  if (!isfinite(x)) return outside_domain(x);
  unsigned quarters;
  real r = reduce(x, &quarters);
  return sine(r, quarters + extra_quarters);
}

real sinl(real x) { return turned_sine(x, 0); }
real cosl(real x) { return turned_sine(x, 1); }

real tanl(real x) {
  real s, c;
  sincosl(x, &s, &c);
  return s / c;
}

real __sine_of_half_turns(real x) {
  int quarters;
  real rest = remquol(x, 0.5L, &quarters);
  return sine(rest * M_PIl, quarters);
}

/* For t from 0 to 1: atan c + atan u, where c is the eighth below t and u = (t - c) / (1 + t c). */
static real small_arctangent(real t) {
  static const real eighths[] = {
      0,
      1.243549945467614350313548491638710256e-1L,
      2.449786631268641541720824812112758109e-1L,
      3.587706702705722203959200639264604998e-1L,
      4.63647609000806116214256231461214402e-1L,
      5.585993153435624359715082164016612703e-1L,
      6.43501108793284386802809228717322638e-1L,
      7.18829999621624505417014151525904654e-1L,
      7.85398163397448309615660845819875721e-1L,
  };
  int j = t * 8;
  real u = (t - j / 8.0L) / (1 + t * j / 8), sum = 0;
  for (int n = BY_PRECISION(23, 39); n > 1; n -= 2) sum = (1.0L / n - sum) * u * u;
  return eighths[j] + (u - u * sum);
}

real atan2l(real y, real x) {
  if (isunordered(x, y)) return x + y;
  real height = fabsl(y), width = fabsl(x);
  bool steep = height > width, mirrored = signbit(x);
  real angle = small_arctangent(height == 0       ? 0
                                : height == width ? 1
                                : steep           ? width / height
                                                  : height / width);
  int quarters = steep ? 1 : 2 * mirrored;
  if (quarters)
    angle = quarters * LONG_HALF_PI.hi +
            (quarters * LONG_HALF_PI.lo + (steep == mirrored ? angle : -angle));
  return copysignl(angle, y);
}

real atanl(real x) { return atan2l(x, 1); }
real asinl(real x) { return atan2l(x, sqrtl((1 - x) * (1 + x))); }
real acosl(real x) { return atan2l(sqrtl((1 - x) * (1 + x)), x) + 0; }
