/* Complex arithmetic (C17 7.3). */
#ifndef _COMPLEX_H
#define _COMPLEX_H
#include <features.h>
#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#ifdef __RCC_C11
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#define CMPLXF(re, im) __builtin_complex((float)(re), (float)(im))
#define CMPLXL(re, im) __builtin_complex((long double)(re), (long double)(im))
#endif

double creal(double _Complex), cimag(double _Complex), cabs(double _Complex), carg(double _Complex);
double _Complex conj(double _Complex), cproj(double _Complex), cexp(double _Complex),
    clog(double _Complex), csqrt(double _Complex), ccos(double _Complex), csin(double _Complex),
    ctan(double _Complex), ccosh(double _Complex), csinh(double _Complex), ctanh(double _Complex),
    cacos(double _Complex), casin(double _Complex), catan(double _Complex), cacosh(double _Complex),
    casinh(double _Complex), catanh(double _Complex), cpow(double _Complex, double _Complex);

float crealf(float _Complex), cimagf(float _Complex), cabsf(float _Complex), cargf(float _Complex);
float _Complex conjf(float _Complex), cprojf(float _Complex), cexpf(float _Complex),
    clogf(float _Complex), csqrtf(float _Complex), ccosf(float _Complex), csinf(float _Complex),
    ctanf(float _Complex), ccoshf(float _Complex), csinhf(float _Complex), ctanhf(float _Complex),
    cacosf(float _Complex), casinf(float _Complex), catanf(float _Complex), cacoshf(float _Complex),
    casinhf(float _Complex), catanhf(float _Complex), cpowf(float _Complex, float _Complex);

long double creall(long double _Complex), cimagl(long double _Complex), cabsl(long double _Complex),
    cargl(long double _Complex);
long double _Complex conjl(long double _Complex), cprojl(long double _Complex),
    cexpl(long double _Complex), clogl(long double _Complex), csqrtl(long double _Complex),
    ccosl(long double _Complex), csinl(long double _Complex), ctanl(long double _Complex),
    ccoshl(long double _Complex), csinhl(long double _Complex), ctanhl(long double _Complex),
    cacosl(long double _Complex), casinl(long double _Complex), catanl(long double _Complex),
    cacoshl(long double _Complex), casinhl(long double _Complex), catanhl(long double _Complex),
    cpowl(long double _Complex, long double _Complex);
#endif
