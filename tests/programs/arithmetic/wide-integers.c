// 128-bit arithmetic, the bit-counting builtins and the overflow checks.
// flags: -fwrapv
#include "digest.h"

typedef __int128 i128;
typedef unsigned __int128 u128;

static const unsigned long halves[] = {
    0, 1, 10, 0xffffffff, 0x7fffffffffffffff, 0x8000000000000000, 0xfedcba9876543210, -1UL};

static void mix_wide(u128 value) { mix(value), mix(value >> 64); }

#define WIDE(name, T)                                                                              \
  static void name(T a, T b) {                                                                     \
    mix_wide(a + b), mix_wide(a - b), mix_wide(a *b), mix_wide(-a), mix_wide(~a ^ (a & b));        \
    mix_wide(a << (b & 127)), mix_wide(a >> (b & 127)), mix_wide(a << 1), mix_wide(a >> 64);       \
    mix_wide(a >> 100), mix_wide(a << 65), mix_wide(a > b ? a : b), mix_wide(a / 10);              \
    mix((a < b) | (a <= b) << 1 | (a == b) << 2 | !a << 3 | (a > 5) << 4);                         \
    mix_wide((T)(long)a *(long)b), mix_wide((T)(unsigned long)a *(unsigned long)b);                \
    if (b != 0 && b + 1 != 0) mix_wide(a / b), mix_wide(a % b);                                    \
    mix_wide((T)((double)(a >> 2))), mix_wide((T)((float)(b >> 2)));                               \
  }
WIDE(wide_signed, i128)
WIDE(wide_unsigned, u128)

#define OVERFLOW(A, B, R)                                                                          \
  {                                                                                                \
    R r;                                                                                           \
    mix(__builtin_add_overflow((A)a, (B)b, &r)), mix(r);                                           \
    mix(__builtin_sub_overflow((A)a, (B)b, &r)), mix(r);                                           \
    mix(__builtin_mul_overflow((A)a, (B)b, &r)), mix(r);                                           \
  }

static void overflows(unsigned long a, unsigned long b) {
  OVERFLOW(int, int, int);
  OVERFLOW(unsigned, unsigned, unsigned);
  OVERFLOW(long, long, long);
  OVERFLOW(unsigned long, unsigned long, unsigned long);
  OVERFLOW(long, unsigned long, int);
  OVERFLOW(int, unsigned, unsigned long);
  OVERFLOW(short, signed char, unsigned char);
}

static void bits(unsigned long x) {
  unsigned low = x;
  mix(__builtin_popcountl(x)), mix(__builtin_popcount(low)), mix(__builtin_parityl(x));
  mix(__builtin_ffsl(x)), mix(__builtin_ffs(low)), mix(__builtin_clrsbl(x)),
      mix(__builtin_clrsb(low));
  mix(__builtin_bswap64(x)), mix(__builtin_bswap32(low)), mix(__builtin_bswap16(low));
  if (x) mix(__builtin_clzl(x)), mix(__builtin_ctzl(x));
  if (low) mix(__builtin_clz(low)), mix(__builtin_ctz(low));
}

static u128 sample(int index) { return (u128)halves[index / 8] << 64 | halves[index % 8]; }

int main(void) {
  for (int i = 0; i < 64 * 64; i++) wide_signed(sample(i / 64), sample(i % 64));
  report("signed");
  for (int i = 0; i < 64 * 64; i++) wide_unsigned(sample(i / 64), sample(i % 64));
  report("unsigned");
  for (int i = 0; i < 64 * 4; i++)
    overflows(halves[i % 8] >> (i >> 6 & 1), halves[i / 8 % 8] >> (i >> 7) * 32);
  report("overflow");
  for (int i = 0; i < 64 * 8; i++) bits(halves[i % 8] >> i / 8), bits(halves[i % 8] << i / 8);
  report("bits");
}
