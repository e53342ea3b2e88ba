// Every binary operator on every pair of integer types, at the edges of their ranges.
// flags: -fwrapv -w
#include "digest.h"

static const long edges[] = {0,
                             1,
                             -1,
                             2,
                             7,
                             -8,
                             127,
                             128,
                             255,
                             0x7fff,
                             -0x8000,
                             0xffff,
                             0x7fffffff,
                             -0x80000000L,
                             0xffffffff,
                             0x100000000,
                             0x7fffffffffffffff,
                             -0x7fffffffffffffff - 1,
                             0x123456789abcdef1};

#define PAIR(name, A, B)                                                                           \
  static void name(A a, B b) {                                                                     \
    mix(a + b), mix(a - b), mix(a *b), mix(a &b), mix(a | b), mix(a ^ b);                          \
    mix((a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 | (a > b) << 5);   \
    mix(a << (b & 31)), mix(a >> (b & 31)), mix(a ? a : b), mix(a &&b), mix(a || b);               \
    if (a < b) mix(1);                                                                             \
    A c = b;                                                                                       \
    mix(c), mix(c += a), mix(c *= b), mix(c -= b), mix(c >>= 3), mix(c ^= b), mix(c <<= b & 7);    \
    if (b != 0 && b + 1 != 0) mix(a / b), mix(a % b), mix(c /= b);                                 \
  }
#define RUN(name, A, B)                                                                            \
  for (int i = 0; i < COUNT(edges); i++)                                                           \
    for (int j = 0; j < COUNT(edges); j++) name(edges[i], edges[j]);                               \
  report(#A ", " #B);

#define WITH_EACH(X, a, A)                                                                         \
  X(a##_bool, A, _Bool)                                                                            \
  X(a##_i8, A, signed char)                                                                        \
  X(a##_u16, A, unsigned short)                                                                    \
  X(a##_i32, A, int) X(a##_u32, A, unsigned) X(a##_i64, A, long) X(a##_u64, A, unsigned long)
#define PAIRS(X)                                                                                   \
  WITH_EACH(X, bool, _Bool)                                                                        \
  WITH_EACH(X, i8, signed char)                                                                    \
  WITH_EACH(X, u8, unsigned char)                                                                  \
  WITH_EACH(X, i16, short)                                                                         \
  WITH_EACH(X, u16, unsigned short)                                                                \
  WITH_EACH(X, i32, int)                                                                           \
  WITH_EACH(X, u32, unsigned) WITH_EACH(X, i64, long) WITH_EACH(X, u64, unsigned long)

PAIRS(PAIR)

int main(void) { PAIRS(RUN) }
