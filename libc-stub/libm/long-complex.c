/* Complex functions of long double. */
#include "libm.h"
#include <complex.h>

#define REAL long double
#define F(name) name##l
#include "complex-template.h"
