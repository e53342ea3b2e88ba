/* What the comparison with MPFR leaves out: complex functions, integer results, errno and flags. */
#include "seeded.h"
#include <fenv.h>
#include <tgmath.h>

static double any_real(void) {
  double sign = below(2) ? 1 : -1;
  return sign *
         (below(2) ? (double[]){0, 0, 1, 2, 0.5, INFINITY, INFINITY, NAN, 1e300, 1e-300}[below(10)]
                   : below(4000) / 1000.0 + 0.0001);
}

/* Few enough digits that the last place does not matter. */
static void show(long double x, int signed_specials) {
  if (x != x)
    printf("nan ");
  else
    printf("%.7Lg ", signed_specials ? x : fabs(x));
}

/* With a NaN or an infinite angle about, Annex G leaves most signs open. */
#define COMPLEX(name)                                                                              \
  do {                                                                                             \
    _Complex long double w = is_long ? name((_Complex long double)z) : name(z);                    \
    int exact = isfinite(x) && isfinite(y);                                                        \
    printf(#name " "), show(creal(w), exact), show(cimag(w), exact);                               \
  } while (0)

#define REAL(call)                                                                                 \
  do {                                                                                             \
    errno = 0, feclearexcept(FE_ALL_EXCEPT);                                                       \
    volatile long double value = call;                                                             \
    printf("%d %x ", errno, fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)),                \
        show(value, 1);                                                                            \
  } while (0)

static void run_case(void) {
  volatile double x = any_real(), y = any_real();
  _Complex double z = CMPLX(x, y);
  int is_long = below(2), quotient = 0;
  printf("%g %g: ", x, y);
  COMPLEX(exp);
  COMPLEX(log);
  COMPLEX(sqrt);
  COMPLEX(sin);
  COMPLEX(cos);
  COMPLEX(tan);
  COMPLEX(sinh);
  COMPLEX(cosh);
  COMPLEX(tanh);
  COMPLEX(asin);
  COMPLEX(acos);
  COMPLEX(atan);
  COMPLEX(asinh);
  COMPLEX(acosh);
  COMPLEX(atanh);
  COMPLEX(cproj);
  printf("| ");
  REAL(exp(x));
  REAL(log(x));
  REAL(log1p(x));
  REAL(sqrt(x));
  REAL(pow(x, y));
  REAL(sin(x));
  REAL(acos(x));
  REAL(atanh(x));
  REAL(cosh(x));
  REAL(fmod(x, y));
  REAL(tgamma(x));
  REAL(logb(x));
  REAL(ldexp(x, 1000));
  REAL(expl(x));
  REAL(logl(x));
  REAL(powl(x, y));
  printf("| %a %a %La ", fabs(nextafter(x, y)), fabs(nextafter((float)x, (float)y)),
         fabs(nextafterl(x, y)));
  if (!isfinite(x) || fabs(x) > 1e9 || !(fabs(y) > 1e-9)) return;
  remquo(x, y, &quotient), lgamma(x);
  printf("%d %d %ld %d ", quotient % 8, ilogb(y), lround(x), signgam);
  fesetround((int[]){FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[below(4)]);
  printf("%d %ld %g %Lg %a %La", fegetround(), lrint(x), nearbyint(x), rintl(x), fma(x, y, 0.1),
         fmal(x / 3.0L, y, 0.1L));
  fesetenv(FE_DFL_ENV);
}
