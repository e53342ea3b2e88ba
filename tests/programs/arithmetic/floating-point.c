// Arithmetic, comparisons and conversions in each floating type, with zeros, infinities and NaN.
// flags: -ffp-contract=off
#include "check.h"
#include "digest.h"

static const double values[] = {0.0,
                                -0.0,
                                1,
                                -1.5,
                                0.1,
                                3,
                                255.9,
                                16777217,
                                2147483647,
                                -2147483648.0,
                                4294967295.0,
                                9.3e18,
                                1.8e19,
                                1e-40,
                                5e-324,
                                1e300,
                                __builtin_inf(),
                                -__builtin_inf(),
                                __builtin_nan("")};
static const unsigned long integers[] = {0,
                                         1,
                                         255,
                                         16777217,
                                         0x7fffffff,
                                         0x80000001,
                                         0xffffffff,
                                         0x20000000000001,
                                         0x7fffffffffffffff,
                                         0x8000000000000401,
                                         0x8000008000000001,
                                         -1UL};

static void mix_float(double value) {
  union {
    double value;
    unsigned long bits;
  } pun = {value};
  mix(value == value ? pun.bits : 1);
}

#define COMPARE(op)                                                                                \
  mix(a op b), mix(!(a op b)), mix(a op b ? 3 : 4);                                                \
  if (a op b) mix(5);
#define TO_INTEGER(T, low, high)                                                                   \
  if (a > low && a < high) mix((T)a)

/* Where long double is double, it gives what that gave. */
static void finish(const char *type) {
  if (*type != 'l') return report(type);
  CHECK(digest_state == (sizeof(long double) == 8 ? 0xfae6a810fa8ac051 : 0xaec6da667f781366));
  digest_state = 0;
}

#define FLOATING(name, T)                                                                          \
  static void name##_pair(T a, T b) {                                                              \
    COMPARE(<) COMPARE(<=) COMPARE(==) COMPARE(!=) COMPARE(>=) COMPARE(>);                         \
    mix(__builtin_isunordered(a, b)), mix(__builtin_islessgreater(a, b)), mix(a &&b);              \
    mix_float(a < b ? a : b);                                                                      \
    /* The formats of long double differ between the ISAs, and so would its rounding. */           \
    if (sizeof(T) <= 8) mix_float(a + b), mix_float(a - b), mix_float(a *b), mix_float(a / b);     \
  }                                                                                                \
  static void name(void) {                                                                         \
    for (int i = 0; i < COUNT(values); i++) {                                                      \
      T a = values[i];                                                                             \
      for (int j = 0; j < COUNT(values); j++) name##_pair(a, values[j]);                           \
      mix_float(-a), mix_float(a * 2), mix_float(a + 0), mix_float((float)a), mix(!a);             \
      mix((_Bool)a), mix(__builtin_fpclassify(1, 2, 3, 4, 5, a)), mix(__builtin_isinf_sign(a));    \
      if (a == a) mix(!__builtin_signbit(a));                                                      \
      TO_INTEGER(signed char, -129, 128);                                                          \
      TO_INTEGER(unsigned char, -1, 256);                                                          \
      TO_INTEGER(int, -0x1.00000002p31, 0x1p31);                                                   \
      TO_INTEGER(unsigned, -1, 0x1p32);                                                            \
      TO_INTEGER(long, -0x1p63, 0x1p63);                                                           \
      TO_INTEGER(unsigned long, -1, 0x1p64);                                                       \
    }                                                                                              \
    for (int i = 0; i < COUNT(integers); i++) {                                                    \
      unsigned long n = integers[i];                                                               \
      mix_float((T)n), mix_float((T)(long)n), mix_float((T)(unsigned)n), mix_float((T)(int)n);     \
      mix_float((T)(short)n), mix_float((T)(unsigned char)n);                                      \
    }                                                                                              \
    finish(#T);                                                                                    \
  }

FLOATING(singles, float)
FLOATING(doubles, double)
FLOATING(long_doubles, long double)

static long double horner(long double x, int degree) {
  return degree ? horner(x, degree - 1) * x + degree : 1;
}

int main(void) {
  singles();
  doubles();
  long_doubles();

  volatile long double one = 1, tiny = 0x1p-60L;
  if (sizeof(long double) > sizeof(double))
    CHECK(one + tiny > one && (double)(one + tiny) == 1 && (one + tiny) - one == tiny);
  CHECK(horner(0.5L, 4) == 6.1875L && one / 4 * 3 == 0.75L);
  int count = 7;
  float ratio = 0.5f;
  CHECK((count *= 1.5) == 10 && ratio++ == 0.5f && --ratio == 0.5f && (count /= ratio) == 20);

  volatile _Complex double z = __builtin_complex(3.0, 4.0), w = __builtin_complex(0.0, 2.0);
  CHECK(z * w == __builtin_complex(-8.0, 6.0) && z / w == __builtin_complex(2.0, -1.5));
  CHECK(__imag__ ~z == -4 && (double)(z + 1) == 4 && (_Complex float)z == z);
}
