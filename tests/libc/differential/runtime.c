/* The compiler's runtime against libgcc: binary128, 128-bit integers and complex arithmetic. */
#include "seeded.h"

typedef unsigned __int128 u128;

/* Long runs of equal bits make carries and ties likely. */
static u128 any_bits(void) {
  u128 value = bits();
  value = value << 64 | bits();
  if (below(2)) value >>= below(128);
  if (below(2)) value <<= below(128);
  return below(4) ? value : ~value;
}

static _Float128 any_quad(void) {
  union {
    u128 bits;
    _Float128 value;
  } x = {any_bits() >> 16};
  int centre = (int[]){0x3fff, 0x3fff, 0x3fff, 0, 0x7fff, 0x3c00, 0x2000, 0x43fe}[below(8)];
  int exponent = centre + (below(2) ? below(5) - 2 : below(260) - 130);
  x.bits |= (u128)(exponent < 0 ? 0 : exponent > 0x7fff ? 0x7fff : exponent) << 112;
  return below(2) ? x.value : -x.value;
}

#define SHOW(type, size, expression)                                                               \
  do {                                                                                             \
    type value = expression;                                                                       \
    if (value != value)                                                                            \
      printf("nan ");                                                                              \
    else                                                                                           \
      print_bytes(&value, size);                                                                   \
  } while (0)

static double any_part(void) {
  return (double[]){
      0, -0.0, 1, -2, 0.5, 1 / 0.0, -1 / 0.0, __builtin_nan(""), 0x1p200, 4}[below(10)];
}

static void run_case(void) {
  volatile _Float128 a = any_quad(), b = any_quad();
  volatile u128 m = any_bits(), n = any_bits() | 1;
  print_bytes((void *)&a, 16), print_bytes((void *)&b, 16);
  set_rounding(below(2) ? 0 : below(4));
  SHOW(_Float128, 16, a + b);
  SHOW(_Float128, 16, a - b);
  SHOW(_Float128, 16, a * b);
  SHOW(_Float128, 16, a / b);
  SHOW(double, 8, a);
  SHOW(float, 4, a);
  SHOW(long double, LONG_DOUBLE_BYTES, a);
  SHOW(_Float128, 16, (double)b);
  SHOW(_Float128, 16, (long double)b);
  SHOW(_Float128, 16, m);
  SHOW(_Float128, 16, (long)m);
  set_rounding(0);
  printf("%d%d%d%d%d%d ", a == b, a != b, a<b, a <= b, a> b, a >= b);
  if (a > -1e38 && a < 1e38) SHOW(__int128, 16, a);
  if (a > -1e38 && a < 1e38) SHOW(__int128, 16, (double)a);
  if (a > -1 && a < 4e9) SHOW(unsigned, 4, a);
  SHOW(double, 8, (__int128)m);
  SHOW(float, 4, m);
  SHOW(u128, 16, m / n);
  SHOW(u128, 16, m % n);
  SHOW(__int128, 16, (__int128)(m | 1) / (__int128)n);
  SHOW(__int128, 16, (__int128)(m | 1) % (__int128)n);

  double parts[4];
  for (int i = 0; i < 4; i++) printf("%g ", parts[i] = any_part());
  volatile _Complex double x = __builtin_complex(parts[0], parts[1]),
                           y = __builtin_complex(parts[2], parts[3]);
  _Complex double results[] = {x * y, x / y};
  // Annex G fixes only whether a result is infinite, when one of its parts is.
  for (int i = 0; i < 2; i++) {
    double re = __real__ results[i], im = __imag__ results[i];
    if (__builtin_isinf(re) || __builtin_isinf(im))
      printf("infinite ");
    else if (re != re || im != im)
      printf("nan ");
    else
      printf("%.12g %.12g ", re + 0, im + 0);
  }
}
