// Bit-fields keep their neighbours, wrap to their width, and may straddle any unit when packed.
// flags: -w
#include "check.h"

struct plain {
  int a : 3;
  unsigned b : 9;
  _Bool c : 1;
  long long d : 40;
  unsigned long long e : 64;
  unsigned f : 32;
};

struct __attribute__((packed)) tight {
  char lead : 3;
  long long wide : 63;
  unsigned odd : 21;
  __int128 huge : 100;
  char tail;
};

int main(void) {
  struct plain p = {-4, 511, 1, -(1LL << 39), ~0ULL, ~0u};
  CHECK(p.a == -4 && p.b == 511 && p.c && p.d == -(1LL << 39) && p.e == ~0ULL && p.f == ~0u);
  volatile int five = 5;
  CHECK((p.a = five) == -3 && p.b == 511);
  CHECK(p.b++ == 511 && p.b == 0 && p.a == -3 && p.c);
  CHECK(--p.b == 511 && (p.c = five - 3) == 1 && (p.c -= 1) == 0);
  CHECK(--p.d == (1LL << 39) - 1 && p.b - 512 < 0);

  struct tight t = {.tail = 'x'};
  volatile long long pattern = -0x123456789abcdef;
  t.lead = 3;
  t.wide = pattern;
  t.odd = 0x155555;
  t.huge = (__int128)pattern << 37;
  CHECK(t.lead == 3 && t.wide == pattern && t.odd == 0x155555 && t.tail == 'x');
  CHECK(t.huge == (__int128)pattern << 37);
  t.wide = 0;
  t.huge = -1;
  CHECK(t.lead == 3 && t.wide == 0 && t.odd == 0x155555 && t.huge == -1 && t.tail == 'x');
}
