/* Domain and range errors. The operands are volatile so that the exceptions are really raised. */
#include "libm.h"

static volatile const double zero = 0, huge = 0x1p1000, tiny = 0x1p-1000;

double __math_invalid(void) { return errno = EDOM, zero / zero; }
double __math_pole(double sign) { return errno = ERANGE, with_sign_of(1, sign) / zero; }
double __math_overflow(double sign) { return errno = ERANGE, with_sign_of(huge, sign) * huge; }
double __math_underflow(double sign) { return errno = ERANGE, with_sign_of(tiny, sign) * tiny; }
