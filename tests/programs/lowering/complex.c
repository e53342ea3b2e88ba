// Complex arithmetic in each format, with Annex G's infinities.
#include "check.h"

#define ARITHMETIC(T)                                                                              \
  {                                                                                                \
    volatile _Complex T v = 3 + 4i;                                                                \
    _Complex T a = v, b = 1 - 2i;                                                                  \
    CHECK(a + b == 4 + 2i && a - b == 2 + 6i && a * b == 11 - 2i && a * 2i / 2i == a);             \
    CHECK(-a == -3 - 4i && ~a == 3 - 4i && a != b && __real__(a * a) == -7 && a && !(a - a));      \
    a *= a;                                                                                        \
    __imag__ b += 2;                                                                               \
    CHECK(a == -7 + 24i && b == 1 && b++ == 1 && b == 2 && (T)a == -7);                            \
  }

static _Complex float swap(_Complex float z) { return __builtin_complex(__imag__ z, __real__ z); }

int main(void) {
  ARITHMETIC(float)
  ARITHMETIC(double)
  ARITHMETIC(long double)
  ARITHMETIC(int)
  ARITHMETIC(long)
  CHECK(swap(1 + 2i) == 2 + 1i);
  volatile _Complex double infinite = __builtin_complex(__builtin_inf(), __builtin_nan(""));
  CHECK(__builtin_isinf(__real__(infinite * (1.0 + 1.0i))));
}
