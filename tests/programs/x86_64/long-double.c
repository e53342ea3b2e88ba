// only: x86_64
// The x87 stack: precision, deep expressions, and results that nobody uses.
#include "check.h"

#define OPAQUE __attribute__((noipa))

OPAQUE static long double same(long double x) { return x; }
OPAQUE static _Complex long double pair(long double a, long double b) {
  return __builtin_complex(a, b);
}

OPAQUE static long double nested(long double *v) {
  return v[0] -
         (v[1] - (v[2] - (v[3] - (v[4] - (v[5] - (v[6] - (v[7] - (v[8] - (v[9] / v[1])))))))));
}

int main(void) {
  for (int round = 0; round < 20; round++) {
    same(1);
    pair(1, 2);
  }
  CHECK(__real__ pair(1, 2) == 1 && __imag__ pair(1, 2) == 2);
  CHECK(same(1) + 0x1p-63L > 1 && same(1) + 0x1p-65L == 1);
  CHECK(nested((long double[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) == 0);

  volatile unsigned long most = -1;
  CHECK((long double)most == 0x1p64L - 1 && (unsigned long)same(0x1p64L - 1) == most);
  CHECK((unsigned long)same(0x1p63L - 0.5L) == most / 2 && (unsigned)same(4294967295.5L) == -1u);
  CHECK((long)same(-2.75L) == -2 && (int)same(2.75L) == 2);
  CHECK((double)same(1 + 0x1p-53L + 0x1p-60L) == 1 + 0x1p-52);
  CHECK(__builtin_copysignl(same(3), same(-0.0L)) == -3 && __builtin_fabsl(same(-4)) == 4);

  long double nan = same(__builtin_nanl(""));
  CHECK(!(nan == nan) && nan != nan && !(nan < 1) && !(nan >= 1) && __builtin_isunordered(nan, 1));
#ifndef __APPLE__
  CHECK((_Float128)same(0x1p-16400L) == 0x1p-16400f128 &&
        (long double)(_Float128)same(0.1L) == 0.1L);
#endif
}
