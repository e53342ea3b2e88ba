// Each function meets a pattern that x86-64 selects specially, and is checked against the same
// expression computed one step at a time through volatile objects.
#include "check.h"

#define OPAQUE __attribute__((noipa))
#define STEP(e)                                                                                    \
  ({                                                                                               \
    volatile __auto_type step = (e);                                                               \
    step;                                                                                          \
  })

static const long samples[] = {0,
                               1,
                               -1,
                               2,
                               31,
                               32,
                               63,
                               127,
                               128,
                               -128,
                               255,
                               256,
                               32767,
                               -32768,
                               65535,
                               0x7fffffff,
                               -0x80000000L,
                               0xffffffff,
                               0x100000000,
                               0x7fffffffffffffff,
                               -0x7fffffffffffffff - 1,
                               0x123456789abcdef0};
enum { COUNT = sizeof samples / sizeof *samples };

#define CONDITIONS(a, b)                                                                           \
  (((a) < (b)) | ((a) <= (b)) << 1 | ((a) == (b)) << 2 | ((a) > (b)) << 3 | ((a) >= (b)) << 4)
#define IN_MEMORY(name, type)                                                                      \
  OPAQUE static void name(type *p, type *q) {                                                      \
    long a = STEP(*p), b = STEP(*q);                                                               \
    CHECK((*p < *q) == (a < b));                                                                   \
    CHECK(CONDITIONS(*p, 0) == CONDITIONS(a, STEP(0)));                                            \
    CHECK((*p > 127) == (a > STEP(127)));                                                          \
    CHECK((*p <= 200) == (a <= STEP(200)));                                                        \
    CHECK((*p == -1) == (a == STEP(-1)));                                                          \
    CHECK(((unsigned)*p < 100u) == ((unsigned)a < STEP(100u)));                                    \
    CHECK(!(*p & 0x80) == !STEP(a & 0x80));                                                        \
    CHECK(!(*p & 0x8000) == !STEP(a & 0x8000));                                                    \
    CHECK(!(*p & 0x10000) == !STEP(a & 0x10000));                                                  \
    CHECK(!(*p & 1L << 40) == !STEP(a & 1L << 40));                                                \
    CHECK((unsigned short)*p == STEP(a & 0xffff));                                                 \
    *p ^= 0x181;                                                                                   \
    CHECK(*p == (type)STEP(a ^ 0x181));                                                            \
    *p = a;                                                                                        \
    *p = *q & *p;                                                                                  \
    CHECK(*p == (type)STEP(a & b));                                                                \
  }
IN_MEMORY(signed_bytes, signed char)
IN_MEMORY(bytes, unsigned char)
IN_MEMORY(shorts, short)
IN_MEMORY(unsigned_shorts, unsigned short)
IN_MEMORY(ints, int)
IN_MEMORY(longs, long)

OPAQUE static void in_registers(unsigned long a, unsigned long b) {
  unsigned x = a, y = b;
  CHECK(a + b * 8 + 100 == STEP(STEP(a + STEP(b * 8)) + 100));
  CHECK(x * 4 - 7 + y == STEP(STEP(STEP(x * 4) - 7) + y));
  CHECK((unsigned long)(x + y) == (STEP(a + b) & 0xffffffff));
  CHECK(a * 9 == a * STEP(9) && x * 3 == x * STEP(3));
  CHECK(a - 0x80000000 == a - STEP(0x80000000) && a + 0x80000000 == a + STEP(0x80000000));
  CHECK((a & 0x80000001) == (a & STEP(0x80000001)));
  CHECK(a + (a < b) == a + STEP(a < b) && x - (x > y) == x - STEP(x > y));
  CHECK(!(a >> (b & 63) & 1) == !(STEP(a >> (b & 63)) & 1));
  CHECK(!(x & 1u << (y & 31)) == !(x & STEP(1u << (y & 31))));
  CHECK((x << (y & 31) | x >> (-y & 31)) == (STEP(x << (y & 31)) | STEP(x >> (-y & 31))));
  CHECK(((signed char)x < -3) == (STEP((signed char)x) < -3));
  CHECK(((unsigned char)x > 200) == (STEP(x & 255) > 200));
  CHECK(((int)(x - y) < 0 ? a : b) == (STEP((int)(x - y)) < 0 ? a : b));
  if (b) CHECK(a / b * 3 + a % b == STEP(STEP(a) / b) * 3 + STEP(STEP(a) % b));
  unsigned __int128 product = (unsigned __int128)a * b;
  CHECK((unsigned long)product == STEP(STEP(a) * b) && product == STEP((unsigned __int128)a) * b);
}

OPAQUE static void floats(double a, double b) {
  double least = a < b ? a : b, most = a < b ? b : a;
  CHECK(!__builtin_memcmp(&least, STEP(a < b) ? &a : &b, sizeof a));
  CHECK(!__builtin_memcmp(&most, STEP(a < b) ? &b : &a, sizeof a));
  CHECK((a == b ? 3 : 4) == 4 - STEP(a == b) && STEP(a != b) == !STEP(a == b));
}

int main(void) {
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < COUNT; j++) {
      long a = samples[i], b = samples[j];
      signed_bytes(&(signed char){a}, &(signed char){b});
      bytes(&(unsigned char){a}, &(unsigned char){b});
      shorts(&(short){a}, &(short){b});
      unsigned_shorts(&(unsigned short){a}, &(unsigned short){b});
      ints(&(int){a}, &(int){b});
      longs(&(long){a}, &(long){b});
      in_registers(a, b);
    }
  const double special[] = {0.0, -0.0, 1, -__builtin_inf(), __builtin_nan("")};
  for (int i = 0; i < 25; i++) floats(special[i / 5], special[i % 5]);
}
