// GNU vectors, both those that fit a register and those that do not.
// flags: -w
#include "check.h"

#define VECTOR(T, lanes)                                                                           \
  {                                                                                                \
    typedef T V __attribute__((vector_size(lanes * sizeof(T))));                                   \
    V a = {0}, b = {0};                                                                            \
    for (int i = 0; i < lanes; i++) a[i] = 100 - 9 * i, b[i] = i + 1;                              \
    V sum = a + b, product = a * b, quotient = a / b, negative = -a, scaled = a * 2, old = a;      \
    __auto_type less = a < b * 9;                                                                  \
    a -= b;                                                                                        \
    for (int i = 0; i < lanes; i++) {                                                              \
      T x = old[i], y = b[i];                                                                      \
      CHECK(sum[i] == (T)(x + y) && product[i] == (T)(x * y) && quotient[i] == (T)(x / y));        \
      CHECK(negative[i] == (T) - x && scaled[i] == (T)(x * 2) && a[i] == (T)(x - y));              \
      CHECK(less[i] == -(x < (T)(y * 9)));                                                         \
    }                                                                                              \
  }

typedef int Ints __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));

static Ints mix(Ints a, Shorts s) { return (~a >> 1 ^ a << 2) % (s[3] + (Ints){}); }

int main(void) {
  VECTOR(unsigned char, 16)
  VECTOR(signed char, 4)
  VECTOR(short, 8)
  VECTOR(int, 4)
  VECTOR(unsigned long, 4)
  VECTOR(float, 2)
  VECTOR(float, 4)
  VECTOR(double, 2)
  Shorts s = (Shorts)0x0007000300020001;
  CHECK(s[0] == 1 && (long)(s + s) == 0x000e000600040002);
  CHECK(mix((Ints){1, 2, 3, 40}, s)[3] == (~40 >> 1 ^ 40 << 2) % 7);
  CHECK((__int128)(Ints){1, 0, 2, 0} == ((__int128)2 << 64 | 1));
}
