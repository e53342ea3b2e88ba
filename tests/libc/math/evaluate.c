/* Evaluates every real function of libm on special and random arguments, for judge.c.
 *
 * Each line holds the function's name, the type's precision, three arguments and the result. */
#include "../differential/seeded.h"
#include <float.h>
#include <math.h>

static long double unit(void) {
  long double upper = bits() * 0x1p-64L;
  return upper + bits() * 0x1p-128L;
}

static long double any_argument(int range) {
  static const long double special[] = {0,
                                        1,
                                        2,
                                        3,
                                        0.5,
                                        1.5,
                                        2.5,
                                        INFINITY,
                                        NAN,
                                        FLT_MAX,
                                        FLT_TRUE_MIN,
                                        DBL_MAX,
                                        DBL_MIN,
                                        DBL_TRUE_MIN,
                                        LDBL_MAX,
                                        LDBL_TRUE_MIN,
                                        M_PIl,
                                        M_PI_2l,
                                        88.8,
                                        103.9,
                                        709.7,
                                        710.4,
                                        745,
                                        1e22,
                                        0x1.6ac5b262ca1ffp849};
  long double sign = below(3) ? 1 : -1, x = sign * unit();
  switch (below(8)) {
  case 0: return sign * special[below(sizeof special / sizeof *special)];
  case 1: return x;
  case 2: return x * 8;
  case 3: return x * 40;
  case 4: return x * range * 0.75;
  case 5: return ldexpl(x, below(2 * range + 60) - range - 60);
  case 6: return ldexpl(x, below(80) - 40);
  default: return sign + ldexpl(x - sign / 2, -below(50));
  }
}

#define SHOW(name, call)                                                                           \
  printf(#name " %d %La %La %La %La\n", precision, (long double)x, (long double)y, (long double)z, \
         (long double)(call));
#define ONE(name, s) SHOW(name, name##s(x))
#define TWO(name, s) SHOW(name, name##s(x, y))

/* clang-format off */
#define ALL(s)                                                                                     \
  ONE(exp, s) ONE(exp2, s) ONE(exp10, s) ONE(expm1, s) ONE(log, s) ONE(log2, s) ONE(log10, s)      \
  ONE(log1p, s) ONE(sin, s) ONE(cos, s) ONE(tan, s) ONE(asin, s) ONE(acos, s) ONE(atan, s)         \
  ONE(sinh, s) ONE(cosh, s) ONE(tanh, s) ONE(asinh, s) ONE(acosh, s) ONE(atanh, s) ONE(cbrt, s)    \
  ONE(erf, s) ONE(erfc, s) ONE(tgamma, s) ONE(lgamma, s) ONE(sqrt, s) ONE(floor, s) ONE(ceil, s)   \
  ONE(trunc, s) ONE(round, s) ONE(rint, s) ONE(nearbyint, s) ONE(roundeven, s) TWO(pow, s)         \
  TWO(atan2, s) TWO(hypot, s) TWO(fmod, s) TWO(remainder, s) TWO(fdim, s) TWO(fmax, s)             \
  TWO(fmin, s) SHOW(fma, fma##s(x, y, z))                                                          \
  y = below(2) ? below(200) - 100 : below(4 * range) - 2 * range;                                  \
  TWO(ldexp, s)
#define BESSEL(s)                                                                                  \
  if (!isgreater(fabs(x), 1e30)) { ONE(j0, s) ONE(j1, s) ONE(y0, s) ONE(y1, s) }                   \
  y = below(60) - 10;                                                                              \
  if (!isgreater(fabs(x), 1000)) { SHOW(jn, jn##s(y, x)) SHOW(yn, yn##s(y, x)) }
/* clang-format on */

/* Sometimes y is such that pow is in range, and z such that fma cancels. */
#define ARGUMENTS(type, prefix)                                                                    \
  int precision = prefix##_MANT_DIG, range = prefix##_MAX_EXP;                                     \
  type x = any_argument(range), y = any_argument(range), z = any_argument(range);                  \
  if (below(3) == 0) y = (unit() - 0.5) * 1.4 * range / logl(fabsl(x));                            \
  if (below(3) == 0) z = -x * y;

static void try_float(void) {
  ARGUMENTS(float, FLT);
  ALL(f);
  BESSEL(f);
}

static void try_double(void) {
  ARGUMENTS(double, DBL);
  ALL();
  BESSEL();
}

static void try_long_double(void) {
  ARGUMENTS(long double, LDBL);
  ALL(l);
}

static void run_case(void) { try_float(), try_double(), try_long_double(); }
