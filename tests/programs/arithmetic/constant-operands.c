// Operations with one constant operand, on both sides of each ISA's limits on immediates, and those
// that compilers replace by shifts, masks and multiplications.
// flags: -fwrapv -w
#include "digest.h"

#define WITH(k)                                                                                    \
  mix(x + k), mix(k - x), mix(x *k), mix(x &k), mix(x | k), mix(x ^ k), mix(x / k), mix(x % k);    \
  mix((x < k) | (x <= k) << 1 | (x == k) << 2 | (k > x) << 3);                                     \
  if (x >= k) mix(1);                                                                              \
  if (x & k) mix(2);
#define SHIFT(n)                                                                                   \
  mix(x << (n) % BITS), mix(x >> (n) % BITS), mix(x >> (n) % BITS & 0xff);                         \
  mix(x << (n) % BITS >> 3), mix(x << (n) % BITS | x >> (BITS - (n) % BITS) % BITS);
#define BITS (8 * (int)sizeof(x + 0))

#define OPERATIONS(name, T)                                                                        \
  static void name(T x) {                                                                          \
    WITH(1) WITH(2) WITH(3) WITH(5) WITH(7) WITH(9) WITH(10) WITH(24) WITH(31) WITH(32) WITH(127); \
    WITH(128) WITH(255) WITH(641) WITH(2047) WITH(2048) WITH(4095) WITH(4096) WITH(4097);          \
    WITH(65535) WITH(0x1000000) WITH(1000000007) WITH(0x7fffffff) WITH(0x55555555);                \
    WITH(-2) WITH(-3) WITH(-7) WITH(-16) WITH(-128) WITH(-129) WITH(-2048) WITH(-2049);            \
    WITH(-4096) WITH((-0x7fffffff - 1)) WITH(0x80000000u) WITH(0xfffffffeu) WITH(0xffffffffL);     \
    WITH(0x80000000L) WITH(0x100000000) WITH(0x7ffff800L) WITH(0xff00ff00ff00ff00);                \
    WITH(0x7fffffffffffffff) WITH(0x8000000000000000) WITH(0x123456789abcdef1);                    \
    WITH(10000000000000000000u) WITH(-10000000000) WITH(7L) WITH(7UL);                             \
    SHIFT(0) SHIFT(1) SHIFT(3) SHIFT(8) SHIFT(16) SHIFT(31) SHIFT(32) SHIFT(33) SHIFT(63);         \
    mix(-x), mix(~x), mix(!x), mix(x * 0), mix(x * -1), mix(x - x), mix(x < 0 ? -x : x);           \
  }

OPERATIONS(on_short, short)
OPERATIONS(on_byte, unsigned char)
OPERATIONS(on_int, int)
OPERATIONS(on_unsigned, unsigned)
OPERATIONS(on_long, long)
OPERATIONS(on_unsigned_long, unsigned long)

#define RUN(name)                                                                                  \
  for (int bit = 0; bit < 64; bit++)                                                               \
    for (long near = -1; near <= 1; near++)                                                        \
      name((1UL << bit) + near), name(near - (1UL << bit)), name(0x9e3779b97f4a7c15 >> bit);       \
  report(#name)

int main(void) {
  RUN(on_short);
  RUN(on_byte);
  RUN(on_int);
  RUN(on_unsigned);
  RUN(on_long);
  RUN(on_unsigned_long);
}
