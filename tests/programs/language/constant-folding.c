// flags: -w -fwrapv
/* Every operator and conversion gives the same when folded as at run time, in every width. */
#include "check.h"

#define LIVE(T, x) (*(volatile T *)&(T){x})
#define SAME(T, a, op, b)                                                                          \
  {                                                                                                \
    static const __typeof__((T)a op(T) b) folded = (T)a op(T) b;                                   \
    CHECK(folded == (LIVE(T, a) op LIVE(T, b)));                                                   \
  }
#define ARITHMETIC(T, a, b)                                                                        \
  SAME(T, a, +, b) SAME(T, a, -, b) SAME(T, a, *, b) SAME(T, a, /, b) SAME(T, a, <, b)
#define INTEGER(T, a, b)                                                                           \
  ARITHMETIC(T, a, b)                                                                              \
  SAME(T, a, %, b)                                                                                 \
  SAME(T, a, ^, b) SAME(T, a, <<, 7) SAME(T, a, >>, 7) SAME(T, a, +-, b) SAME(T, a, &~, b)
#define CONVERT(T, U, x)                                                                           \
  {                                                                                                \
    static const U folded = (T)x;                                                                  \
    CHECK(folded == (U)LIVE(T, x));                                                                \
  }
#define CONVERSIONS(T, x)                                                                          \
  CONVERT(T, _Bool, x)                                                                             \
  CONVERT(T, signed char, x)                                                                       \
  CONVERT(T, unsigned, x)                                                                          \
  CONVERT(T, long, x)                                                                              \
  CONVERT(T, unsigned __int128, x) CONVERT(T, float, x) CONVERT(T, long double, x)
#define TYPE(T)                                                                                    \
  INTEGER(T, 0x7edcba9876543f81, -77) INTEGER(T, -3, 0x80000005) CONVERSIONS(T, -0x123456789f)
#define IS(T, e) _Static_assert(_Generic(e, T: 1, default: 0), #e)

IS(int, 2147483647);
IS(long, 2147483648);
IS(unsigned, 0x80000000);
IS(unsigned long, 0x8000000000000000);
IS(unsigned long long, 1ul + 1ll);
IS(long, 1u + 1l);
IS(int, (char)1 << 1l);
IS(int, 'a');
IS(float, 1ull + 1.f);
IS(_Float64, 1. + 1.f64);
IS(const void *, 1 ? (const int *)0 : (void *)1);
IS(int *, 1 ? (int *)1 : (void *)0);

struct fields {
  unsigned narrow : 31, full : 32;
  unsigned long wide : 40, small : 3;
} f = {.wide = 1l << 39};
IS(int, +f.narrow);
IS(unsigned, +f.full);
IS(int, +f.small);

enum big { SMALL = 1, BIG = 1l << 40 };
enum __attribute__((packed)) tiny { LOW = -1, HIGH = 100 };
typedef enum late late;
enum late { NEGATIVE = -1 };
_Static_assert(sizeof(enum big) == 8 && sizeof SMALL == 4 && sizeof(enum tiny) == 1 && (late)-1 < 0,
               "");

int main(void) {
  TYPE(signed char);
  TYPE(unsigned short);
  TYPE(int);
  TYPE(unsigned);
  TYPE(long);
  TYPE(unsigned long);
  TYPE(__int128);
  TYPE(unsigned __int128);
  ARITHMETIC(float, 0.1, 3e7);
  ARITHMETIC(double, 0.1, 3e17);
  ARITHMETIC(long double, 0.1L, 0x1.8p70);
  CONVERSIONS(double, 100.999);
  CONVERSIONS(long double, 0.3L);
  CHECK(f.wide << 1 == 0 && (f.narrow = -1) > 0 && f.narrow - 1 > -1);
  CHECK('\377' == (char)255 && 'ab' == 0x6162 && L'é' == 0xe9 && 0x.8p1 == 1 && 1 / -0. < 0);
  static const _Complex double z = (1 + 2i) * (3 - 1.0i) / 2;
  CHECK(__real__ z == 2.5 && __imag__ z == 2.5);
}
