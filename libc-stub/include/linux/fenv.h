/* The floating-point environment (C17 7.6), in each ISA's own encoding. */
#ifndef _FENV_H
#define _FENV_H
#ifdef __x86_64__
typedef unsigned short fexcept_t;
typedef struct {
  unsigned __control, __status, __tags, __pointers[4], __sse;
} fenv_t;
#elif defined __aarch64__
typedef unsigned fexcept_t;
typedef struct {
  unsigned __control, __status;
} fenv_t;
#else
typedef unsigned fexcept_t, fenv_t;
#endif
#define FE_DFL_ENV ((const fenv_t *)-1)
#define FE_TONEAREST 0
#ifdef __x86_64__
#define FE_INVALID 0x1
#define FE_DIVBYZERO 0x4
#define FE_OVERFLOW 0x8
#define FE_UNDERFLOW 0x10
#define FE_INEXACT 0x20
#define FE_ALL_EXCEPT 0x3d
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00
#elif defined __dotnet__
#define FE_ALL_EXCEPT 0
#else
#define FE_OVERFLOW 0x4
#define FE_ALL_EXCEPT 0x1f
#ifdef __aarch64__
#define FE_INVALID 0x1
#define FE_DIVBYZERO 0x2
#define FE_UNDERFLOW 0x8
#define FE_INEXACT 0x10
#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#define FE_TOWARDZERO 0xc00000
#else
#define FE_TOWARDZERO 0x1
#define FE_INEXACT 0x1
#define FE_DOWNWARD 0x2
#define FE_UNDERFLOW 0x2
#define FE_UPWARD 0x3
#define FE_DIVBYZERO 0x8
#define FE_INVALID 0x10
#endif
#endif
int feclearexcept(int), feraiseexcept(int), fetestexcept(int), fegetround(void), fesetround(int);
int fegetexceptflag(fexcept_t *, int), fesetexceptflag(const fexcept_t *, int);
int fegetenv(fenv_t *), feholdexcept(fenv_t *), fesetenv(const fenv_t *),
    feupdateenv(const fenv_t *);
#endif
