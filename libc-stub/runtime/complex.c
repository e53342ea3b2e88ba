/* Instantiates complex-template.h for each floating type. WIDE is the type that divides. */
#include <stdbool.h>

#define ABS(x) ((x) < 0 ? -(x) : (x))

#define REAL float
#define WIDE double
#define NAME(before, after) before##s##after
#define LIMIT(name) __DBL_##name##__
#include "complex-template.h"

#define REAL double
#define WIDE double
#define NAME(before, after) before##d##after
#define LIMIT(name) __DBL_##name##__
#include "complex-template.h"

#ifndef __APPLE__
#define REAL _Float128
#define WIDE _Float128
#define NAME(before, after) before##t##after
#define LIMIT(name) __FLT128_##name##__
#include "complex-template.h"
#endif

#if __LDBL_MANT_DIG__ == 64
#define REAL long double
#define WIDE long double
#define NAME(before, after) before##x##after
#define LIMIT(name) __LDBL_##name##__
#include "complex-template.h"
#endif
