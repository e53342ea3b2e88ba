/* Mathematics (C17 7.12). */
#ifndef _MATH_H
#define _MATH_H
#include <features.h>
#define HUGE_VAL (__builtin_huge_val())
double acos(double), asin(double), atan(double), cos(double), sin(double), tan(double),
    cosh(double), sinh(double), tanh(double), exp(double), log(double), log10(double), sqrt(double),
    ceil(double), fabs(double), floor(double);
double atan2(double, double), pow(double, double), fmod(double, double);
double frexp(double, int *);
double ldexp(double, int);
double modf(double, double *);

#ifdef __RCC_C99
typedef float float_t;
typedef double double_t;
#define HUGE_VALF (__builtin_huge_valf())
#define HUGE_VALL (__builtin_huge_vall())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#ifdef __APPLE__
#define FP_NAN 1
#define FP_INFINITE 2
#define FP_ZERO 3
#define FP_NORMAL 4
#define FP_SUBNORMAL 5
#else
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#endif
#if defined __x86_64__ || defined __APPLE__
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#else
#define FP_ILOGB0 (-2147483647)
#define FP_ILOGBNAN 2147483647
#endif
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#ifdef __APPLE__
#define math_errhandling MATH_ERREXCEPT
#elif defined __dotnet__
#define math_errhandling MATH_ERRNO
#else
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)
#endif

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

double acosh(double), asinh(double), atanh(double), exp2(double), expm1(double), log1p(double),
    log2(double), logb(double), cbrt(double), erf(double), erfc(double), lgamma(double),
    tgamma(double), nearbyint(double), rint(double), round(double), trunc(double);
double hypot(double, double), remainder(double, double), copysign(double, double),
    nextafter(double, double), fdim(double, double), fmax(double, double), fmin(double, double);
double scalbn(double, int);
double scalbln(double, long);
double remquo(double, double, int *);
double nan(const char *);
double nexttoward(double, long double);
double fma(double, double, double);
int ilogb(double);
long lrint(double), lround(double);
long long llrint(double), llround(double);

float acosf(float), asinf(float), atanf(float), cosf(float), sinf(float), tanf(float), coshf(float),
    sinhf(float), tanhf(float), expf(float), logf(float), log10f(float), sqrtf(float), ceilf(float),
    fabsf(float), floorf(float);
float atan2f(float, float), powf(float, float), fmodf(float, float);
float frexpf(float, int *);
float ldexpf(float, int);
float modff(float, float *);
float acoshf(float), asinhf(float), atanhf(float), exp2f(float), expm1f(float), log1pf(float),
    log2f(float), logbf(float), cbrtf(float), erff(float), erfcf(float), lgammaf(float),
    tgammaf(float), nearbyintf(float), rintf(float), roundf(float), truncf(float);
float hypotf(float, float), remainderf(float, float), copysignf(float, float),
    nextafterf(float, float), fdimf(float, float), fmaxf(float, float), fminf(float, float);
float scalbnf(float, int);
float scalblnf(float, long);
float remquof(float, float, int *);
float nanf(const char *);
float nexttowardf(float, long double);
float fmaf(float, float, float);
int ilogbf(float);
long lrintf(float), lroundf(float);
long long llrintf(float), llroundf(float);

long double acosl(long double), asinl(long double), atanl(long double), cosl(long double),
    sinl(long double), tanl(long double), coshl(long double), sinhl(long double),
    tanhl(long double), expl(long double), logl(long double), log10l(long double),
    sqrtl(long double), ceill(long double), fabsl(long double), floorl(long double);
long double atan2l(long double, long double), powl(long double, long double),
    fmodl(long double, long double);
long double frexpl(long double, int *);
long double ldexpl(long double, int);
long double modfl(long double, long double *);
long double acoshl(long double), asinhl(long double), atanhl(long double), exp2l(long double),
    expm1l(long double), log1pl(long double), log2l(long double), logbl(long double),
    cbrtl(long double), erfl(long double), erfcl(long double), lgammal(long double),
    tgammal(long double), nearbyintl(long double), rintl(long double), roundl(long double),
    truncl(long double);
long double hypotl(long double, long double), remainderl(long double, long double),
    copysignl(long double, long double), nextafterl(long double, long double),
    fdiml(long double, long double), fmaxl(long double, long double),
    fminl(long double, long double);
long double scalbnl(long double, int);
long double scalblnl(long double, long);
long double remquol(long double, long double, int *);
long double nanl(const char *);
long double nexttowardl(long double, long double);
long double fmal(long double, long double, long double);
int ilogbl(long double);
long lrintl(long double), lroundl(long double);
long long llrintl(long double), llroundl(long double);
#endif

#ifdef __RCC_C23
double exp10(double), roundeven(double);
float exp10f(float), roundevenf(float);
long double exp10l(long double), roundevenl(long double);
#endif

#if defined __RCC_BSD || defined __RCC_XSI
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define MAXFLOAT __FLT_MAX__
extern int signgam;
double j0(double), j1(double), y0(double), y1(double);
double jn(int, double), yn(int, double);
#endif

#if defined __RCC_BSD && !defined __APPLE__
float j0f(float), j1f(float), y0f(float), y1f(float);
float jnf(int, float), ynf(int, float);
double lgamma_r(double, int *);
int finite(double);
float lgammaf_r(float, int *);
int finitef(float);
long double lgammal_r(long double, int *);
int finitel(long double);
#endif

#ifdef __RCC_GNU
#define M_El 2.7182818284590452353602874713526624978L
#define M_LOG2El 1.4426950408889634073599246810018921374L
#define M_LOG10El 0.43429448190325182765112891891660508229L
#define M_LN2l 0.69314718055994530941723212145817656808L
#define M_LN10l 2.3025850929940456840179914546843642076L
#define M_PIl 3.1415926535897932384626433832795028842L
#define M_PI_2l 1.5707963267948966192313216916397514421L
#define M_PI_4l 0.78539816339744830961566084581987572105L
#define M_SQRT2l 1.4142135623730950488016887242096980786L
#define M_SQRT1_2l 0.70710678118654752440084436210484903928L
#define M_1_PIl 0.31830988618379067153776752674502872407L
#define M_2_PIl 0.63661977236758134307553505349005744814L
#define M_2_SQRTPIl 1.1283791670955125738961589031215451717L
void sincos(double, double *, double *);
void sincosf(float, float *, float *);
void sincosl(long double, long double *, long double *);
#endif
#endif
