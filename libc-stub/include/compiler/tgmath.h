/* Type-generic mathematics (C17 7.25), over any C library's <math.h> and <complex.h>. */
#ifndef __RCC_TGMATH_H
#define __RCC_TGMATH_H
#include <complex.h>
#include <math.h>

/* An expression of the type that an argument counts as: its own, or double for an integer. */
#define __tg(x) _Generic((x) + 0, float: 0.f, float _Complex: (float _Complex)0, default: (x) + 0.)
#define __tg_real(name, like)                                                                      \
  __extension__ _Generic(like, float: name##f, long double: name##l, default: name)
#define __tg_complex(name, like)                                                                   \
  __extension__ _Generic(__real__(like), float: name##f, long double: name##l, default: name)
#define __tg_either(name, cname, like)                                                             \
  __extension__ _Generic(like,                                                                     \
      float: name##f,                                                                              \
      double: name,                                                                                \
      long double: name##l,                                                                        \
      default: __tg_complex(cname, like))

#define acos(x) __tg_either(acos, cacos, __tg(x))(x)
#define asin(x) __tg_either(asin, casin, __tg(x))(x)
#define atan(x) __tg_either(atan, catan, __tg(x))(x)
#define acosh(x) __tg_either(acosh, cacosh, __tg(x))(x)
#define asinh(x) __tg_either(asinh, casinh, __tg(x))(x)
#define atanh(x) __tg_either(atanh, catanh, __tg(x))(x)
#define cos(x) __tg_either(cos, ccos, __tg(x))(x)
#define sin(x) __tg_either(sin, csin, __tg(x))(x)
#define tan(x) __tg_either(tan, ctan, __tg(x))(x)
#define cosh(x) __tg_either(cosh, ccosh, __tg(x))(x)
#define sinh(x) __tg_either(sinh, csinh, __tg(x))(x)
#define tanh(x) __tg_either(tanh, ctanh, __tg(x))(x)
#define exp(x) __tg_either(exp, cexp, __tg(x))(x)
#define log(x) __tg_either(log, clog, __tg(x))(x)
#define sqrt(x) __tg_either(sqrt, csqrt, __tg(x))(x)
#define fabs(x) __tg_either(fabs, cabs, __tg(x))(x)
#define pow(x, y) __tg_either(pow, cpow, __tg(x) + __tg(y))(x, y)
#define carg(x) __tg_complex(carg, __tg(x))(x)
#define cimag(x) __tg_complex(cimag, __tg(x))(x)
#define conj(x) __tg_complex(conj, __tg(x))(x)
#define cproj(x) __tg_complex(cproj, __tg(x))(x)
#define creal(x) __tg_complex(creal, __tg(x))(x)
#define cbrt(x) __tg_real(cbrt, __tg(x))(x)
#define ceil(x) __tg_real(ceil, __tg(x))(x)
#define erf(x) __tg_real(erf, __tg(x))(x)
#define erfc(x) __tg_real(erfc, __tg(x))(x)
#define exp2(x) __tg_real(exp2, __tg(x))(x)
#define expm1(x) __tg_real(expm1, __tg(x))(x)
#define floor(x) __tg_real(floor, __tg(x))(x)
#define ilogb(x) __tg_real(ilogb, __tg(x))(x)
#define lgamma(x) __tg_real(lgamma, __tg(x))(x)
#define llrint(x) __tg_real(llrint, __tg(x))(x)
#define llround(x) __tg_real(llround, __tg(x))(x)
#define log10(x) __tg_real(log10, __tg(x))(x)
#define log1p(x) __tg_real(log1p, __tg(x))(x)
#define log2(x) __tg_real(log2, __tg(x))(x)
#define logb(x) __tg_real(logb, __tg(x))(x)
#define lrint(x) __tg_real(lrint, __tg(x))(x)
#define lround(x) __tg_real(lround, __tg(x))(x)
#define nearbyint(x) __tg_real(nearbyint, __tg(x))(x)
#define rint(x) __tg_real(rint, __tg(x))(x)
#define round(x) __tg_real(round, __tg(x))(x)
#define tgamma(x) __tg_real(tgamma, __tg(x))(x)
#define trunc(x) __tg_real(trunc, __tg(x))(x)
#define frexp(x, y) __tg_real(frexp, __tg(x))(x, y)
#define ldexp(x, y) __tg_real(ldexp, __tg(x))(x, y)
#define nexttoward(x, y) __tg_real(nexttoward, __tg(x))(x, y)
#define scalbn(x, y) __tg_real(scalbn, __tg(x))(x, y)
#define scalbln(x, y) __tg_real(scalbln, __tg(x))(x, y)
#define atan2(x, y) __tg_real(atan2, __tg(x) + __tg(y))(x, y)
#define copysign(x, y) __tg_real(copysign, __tg(x) + __tg(y))(x, y)
#define fdim(x, y) __tg_real(fdim, __tg(x) + __tg(y))(x, y)
#define fmax(x, y) __tg_real(fmax, __tg(x) + __tg(y))(x, y)
#define fmin(x, y) __tg_real(fmin, __tg(x) + __tg(y))(x, y)
#define fmod(x, y) __tg_real(fmod, __tg(x) + __tg(y))(x, y)
#define hypot(x, y) __tg_real(hypot, __tg(x) + __tg(y))(x, y)
#define nextafter(x, y) __tg_real(nextafter, __tg(x) + __tg(y))(x, y)
#define remainder(x, y) __tg_real(remainder, __tg(x) + __tg(y))(x, y)
#define remquo(x, y, quotient) __tg_real(remquo, __tg(x) + __tg(y))(x, y, quotient)
#define fma(x, y, z) __tg_real(fma, __tg(x) + __tg(y) + __tg(z))(x, y, z)
#endif
