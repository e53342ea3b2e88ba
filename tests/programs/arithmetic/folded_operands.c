// Expressions that a selector turns into one instruction give what their parts give one at a time.
// flags: -fwrapv
#include "check.h"

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;

#define KEEP(x) (x)
#define HIDE(x) (*(volatile __typeof__((x) + 0) *)&(__typeof__((x) + 0)){x})

#define CASES(CASE, _)                                                                             \
  CASE(a + _(b << 5))                                                                              \
  CASE(a - _(b >> 7))                                                                              \
  CASE(_((long)c * 8) + a)                                                                         \
  CASE(a + _(_((u64)d) << 2))                                                                      \
  CASE(a - _((signed char)c))                                                                      \
  CASE(c + _((u16)d))                                                                              \
  CASE(a + _(0x123456))                                                                            \
  CASE(c - _(0xfff001))                                                                            \
  CASE(a - _(b * c))                                                                               \
  CASE(a + _(_((long)c) * _((long)(int)d)))                                                        \
  CASE(_((u64)d) * _(0x80000001ul))                                                                \
  CASE(_((long)c) * _(0x80000000l))                                                                \
  CASE(c *_(9) + d * _(-15))                                                                       \
  CASE(_(a >> 13) & _(0x3ff))                                                                      \
  CASE(_(b >> 60) & _(0xff))                                                                       \
  CASE(_((u32)(a >> 40)) & _(0xfffff))                                                             \
  CASE(_(d & 0x7f) << _(27))                                                                       \
  CASE(_(c << 3) & _(0x1ff))                                                                       \
  CASE(_(c << 7) >> _(20))                                                                         \
  CASE(_(a << 40) >> _(9))                                                                         \
  CASE(_((short)c) >> _(15))                                                                       \
  CASE(_((u8)c) >> _(8))                                                                           \
  CASE(_(a & ~0xff00ul) | _(_(d & 0xff) << 8))                                                     \
  CASE(_(d & 0xffff) | _((u32)c << 16))                                                            \
  CASE(_(a << 24) | _((u64)b >> 40))                                                               \
  CASE(a &_(~_(b << 3)))                                                                           \
  CASE(_(~c) ^ d)                                                                                  \
  CASE(-_(b >> 4))                                                                                 \
  CASE(a + _(c < 5))                                                                               \
  CASE(-_(a > (u64)b))                                                                             \
  CASE(_(c > 3) & _(d != 7))                                                                       \
  CASE(_(_(c < -5) | _(a == 1)) & _(b >= 100))                                                     \
  CASE(_(d <= 4095) | _(c == -31))                                                                 \
  CASE(c < _(4097))                                                                                \
  CASE(d > _(0xffffefffu))                                                                         \
  CASE(_(a & 1ul << 40) ? c : _(c + 1))                                                            \
  CASE(_(c & 0x30) > 0 ? _(-b) : b)                                                                \
  CASE(_(c < 0) ? _(~d) : _(1))                                                                    \
  CASE(_(b != 0) ? _(8) : _(7))                                                                    \
  CASE(_((double)c < (double)b) ? _(-1) : c)                                                       \
  CASE(a ^ _(0x00ff00ff12ff00fful))                                                                \
  CASE(a | _(0xffff1234ffff5678ul))                                                                \
  CASE(_((u64)_((u32)a)) + _((long)_((int)b)))

#define FOLDED(...) *out++ = (__VA_ARGS__);

__attribute__((noinline)) static u64 *folded(u64 *out, u64 a, long b, int c, u32 d) {
  CASES(FOLDED, KEEP)
  return out;
}

__attribute__((noinline)) static void stepwise(u64 *out, u64 a, long b, int c, u32 d) {
  CASES(FOLDED, HIDE)
}

int main(void) {
  static const u64 values[] = {0,    1,    7,          -1,         -31,       100,
                               4096, 4097, 0x7fffffff, 0x80000000, 1ul << 63, 0x9e3779b97f4a7c15};
  enum { COUNT = sizeof values / sizeof *values };
  for (int i = 0; i < COUNT * COUNT * COUNT; i++) {
    u64 x = values[i % COUNT], y = values[i / COUNT % COUNT], z = values[i / COUNT / COUNT];
    u64 got[64], expected[64];
    int cases = folded(got, x, y, z, x + y) - got;
    stepwise(expected, x, y, z, x + y);
    for (int k = 0; k < cases; k++) CHECK(got[k] == expected[k]);
  }
}
