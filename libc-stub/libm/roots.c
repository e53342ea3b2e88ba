/* Cube roots and hypotenuses: an estimate, and one correction from its residual as a pair. */
#include "libm.h"

double cbrt(double x) {
  if (x == 0 || !isfinite(x)) return x + x;
  int exponent;
  double m = frexp(magnitude(x), &exponent);
  int thirds = (exponent + 3000) / 3 - 1000;
  m *= 1 << (exponent - 3 * thirds);
  // A third of the bits is within 6%; each of Halley's steps cubes the error.
  double root = from_bits(bits_of(m) / 3 + POWER_BITS(0) / 3 * 2);
  for (int i = 0; i < 2; i++) {
    double cube = root * root * root;
    root *= (cube + 2 * m) / (2 * cube + m);
  }
  root = leading_half(root);
  struct pair cube = pair_product(single(root * root), single(root));
  double step = (m - cube.hi - cube.lo) / (3 * root * root);
  return with_sign_of((root + (step - step * step / root)) * power_of_two(thirds), x);
}

double hypot(double x, double y) {
  bool ordered = magnitude_bits(x) > magnitude_bits(y);
  double large = magnitude(ordered ? x : y), small = magnitude(ordered ? y : x);
  if (unlikely(!isfinite(large))) return isinf(large) || isinf(small) ? INFINITY : x + y;
  if (bits_of(large) - bits_of(small) > 60UL << 52 || small == 0) return large + small;
  long shift = large > 0x1p400 ? -600 : large < 0x1p-400 ? 600 : 0;
  struct pair a = single(large * power_of_two(shift)), b = single(small * power_of_two(shift));
  double result =
      rounded(pair_root(pair_plus(pair_product(a, a), pair_product(b, b)))) * power_of_two(-shift);
  if (isinf(result)) errno = ERANGE;
  return result;
}

float cbrtf(float x) { return cbrt(x); }
float hypotf(float x, float y) {
  return isinf(x) || isinf(y) ? INFINITY : narrow(square_root((double)x * x + (double)y * y));
}
