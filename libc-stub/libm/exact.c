/* The functions whose results are exact: rounding to integers, remainders and scaling. */
#include "libm.h"

double fabs(double x) { return magnitude(x); }
double copysign(double x, double sign) { return with_sign_of(x, sign); }
double sqrt(double x) {
  return unlikely(__builtin_isless(x, 0)) ? __math_invalid() : square_root(x);
}

ALWAYS_INLINE int exponent_of(u64 bits) { return (int)(bits >> 52 & 0x7ff) - 1023; }

/* Drops the fraction, after adding to the magnitude enough to round it away from zero if `away`, or
 * a half if `nearest`. */
ALWAYS_INLINE double to_integer(double x, bool away, bool nearest) {
  u64 bits = bits_of(x);
  int exponent = exponent_of(bits);
  if (exponent >= 52) return exponent == 1024 ? x + x : x;
  if (exponent < 0) return with_sign_of((away && x != 0) || (nearest && exponent == -1), x);
  u64 fraction = FRACTION_MASK >> exponent;
  return from_bits((bits + (nearest ? fraction / 2 + 1 : fraction & -(u64)away)) & ~fraction);
}

double trunc(double x) { return to_integer(x, false, false); }
double floor(double x) { return to_integer(x, bits_of(x) >> 63, false); }
double ceil(double x) { return to_integer(x, !(bits_of(x) >> 63), false); }
double round(double x) { return to_integer(x, false, true); }

double rint(double x) {
  if (exponent_of(bits_of(x)) >= 52) return x * 1;
  double rounder = with_sign_of(0x1p52, x);
  return with_sign_of(x + rounder - rounder, x);
}

long lround(double x) { return round(x); }
long long llround(double x) { return round(x); }
long lrint(double x) { return rint(x); }
long long llrint(double x) { return rint(x); }

double modf(double x, double *whole) {
  *whole = trunc(x);
  return with_sign_of(__builtin_isinf(x) ? 0 : x - *whole, x);
}

double frexp(double x, int *exponent) {
  *exponent = 0;
  if (x == 0 || !__builtin_isfinite(x)) return x + x;
  if (magnitude_bits(x) < POWER_BITS(-1022)) x *= 0x1p64, *exponent = -64;
  *exponent += exponent_of(bits_of(x)) + 1;
  return from_bits((bits_of(x) & ~INFINITY_BITS) | POWER_BITS(-1));
}

double scalbln(double x, long n) {
  int exponent;
  x = frexp(x, &exponent);
  if (x == 0 || !__builtin_isfinite(x)) return x;
  n = (n > 9999 ? 9999 : n < -9999 ? -9999 : n) + exponent;
  if (n > 1024) return __math_overflow(x);
  if (n < -1080) return __math_underflow(x);
  // The first product is exact, so a subnormal result is rounded once.
  x = x * power_of_two(n / 2) * power_of_two(n - n / 2);
  if (x == 0) errno = ERANGE;
  return x;
}

double scalbn(double x, int n) { return scalbln(x, n); }
ALIAS(ldexp, scalbn);

/* A finite magnitude is this integer times 2^(*scale - 1075). */
static u64 significand_of(u64 bits, int *scale) {
  *scale = bits >> 52 ? bits >> 52 : 1;
  return bits - ((u64)(*scale - 1) << 52);
}

double fmod(double x, double y) {
  u64 x_bits = magnitude_bits(x), y_bits = magnitude_bits(y);
  if (unlikely(x_bits >= INFINITY_BITS || y_bits - 1 >= INFINITY_BITS))
    return x != x || y != y ? x + y : __math_invalid();
  if (x_bits < y_bits) return x;
  int x_scale, y_scale;
  u64 rest = significand_of(x_bits, &x_scale), divisor = significand_of(y_bits, &y_scale);
  // Long division, bringing down as many bits at a time as a word has room for.
  int left = x_scale - y_scale, spare = min_size(__builtin_ctzl(divisor), left);
  divisor >>= spare, left -= spare, y_scale += spare;
  rest %= divisor;
  for (int room = __builtin_clzl(divisor); left > 0; left -= room)
    rest = (rest << (left < room ? left : room)) % divisor;
  int scale = y_scale - 1075;
  return with_sign_of(
      (double)(long)rest * power_of_two(scale / 2) * power_of_two(scale - scale / 2), x);
}

float fabsf(float x) { return __builtin_fabsf(x); }
float copysignf(float x, float sign) { return __builtin_copysignf(x, sign); }
float sqrtf(float x) { return sqrt(x); }
float truncf(float x) { return trunc(x); }
float floorf(float x) { return floor(x); }
float ceilf(float x) { return ceil(x); }
float roundf(float x) { return round(x); }
float rintf(float x) { return rint(x); }
long lroundf(float x) { return round(x); }
long long llroundf(float x) { return round(x); }
long lrintf(float x) { return rint(x); }
long long llrintf(float x) { return rint(x); }
float frexpf(float x, int *exponent) { return frexp(x, exponent); }
float scalblnf(float x, long n) { return narrow(scalbln(x, n)); }
float scalbnf(float x, int n) { return scalblnf(x, n); }
ALIAS(ldexpf, scalbnf);
float fmodf(float x, float y) { return fmod(x, y); }

float modff(float x, float *whole) {
  double wide;
  float fraction = modf(x, &wide);
  *whole = wide;
  return fraction;
}
