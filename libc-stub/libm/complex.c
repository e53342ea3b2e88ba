/* Complex functions of double, and through them of float. */
#include "libm.h"
#include <complex.h>

#define REAL double
#define F(name) name
#include "complex-template.h"

#define TO_REAL(name)                                                                              \
  float name##f(float complex z) { return name(z); }
#define TO_COMPLEX(name)                                                                           \
  float complex name##f(float complex z) { return name(z); }
TO_REAL(creal)
TO_REAL(cimag)
TO_REAL(cabs)
TO_REAL(carg)
TO_COMPLEX(conj)
TO_COMPLEX(cproj)
TO_COMPLEX(cexp)
TO_COMPLEX(clog)
TO_COMPLEX(csqrt)
TO_COMPLEX(ccos)
TO_COMPLEX(csin)
TO_COMPLEX(ctan)
TO_COMPLEX(ccosh)
TO_COMPLEX(csinh)
TO_COMPLEX(ctanh)
TO_COMPLEX(cacos)
TO_COMPLEX(casin)
TO_COMPLEX(catan)
TO_COMPLEX(cacosh)
TO_COMPLEX(casinh)
TO_COMPLEX(catanh)
float complex cpowf(float complex z, float complex power) { return cpow(z, power); }
