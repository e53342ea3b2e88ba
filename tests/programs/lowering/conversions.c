// Conversions made at run time agree with those that the compiler folds.
// flags: -w
#include "check.h"

#define TO(From, To, x)                                                                            \
  {                                                                                                \
    volatile From from = (From)(x);                                                                \
    CHECK((__int128)(To)from == (__int128)(To)(From)(x));                                          \
  }
#define TO_INTEGERS(From, x)                                                                       \
  TO(From, _Bool, x)                                                                               \
  TO(From, signed char, x)                                                                         \
  TO(From, unsigned char, x)                                                                       \
  TO(From, short, x)                                                                               \
  TO(From, unsigned short, x)                                                                      \
  TO(From, int, x)                                                                                 \
  TO(From, unsigned, x)                                                                            \
  TO(From, long, x) TO(From, unsigned long, x) TO(From, __int128, x)
#define FROM(From)                                                                                 \
  TO_INTEGERS(From, -0x7654321089abcdef)                                                           \
  TO_INTEGERS(From, -2) TO(From, float, -2) TO(From, double, -2) TO(From, long double, -2)

int main(void) {
  FROM(signed char)
  FROM(unsigned char)
  FROM(short)
  FROM(unsigned short)
  FROM(int)
  FROM(unsigned)
  FROM(long)
  FROM(unsigned long)
  FROM(__int128)
  TO_INTEGERS(float, 100.9)
  TO_INTEGERS(long double, 0.5)
  TO(double, unsigned, 4e9)
  TO(double, unsigned long, 1.8e19)
  TO(long double, unsigned long, 1.8e19)
}
