// Dividing and multiplying by a constant give what the same operation on a variable gives.
// flags: -fwrapv
#include "check.h"

typedef unsigned long u64;

static u64 samples[300];

#define SAME(type, constant)                                                                       \
  for (int i = 0; i < 300; i++) {                                                                  \
    volatile type variable = (type)(constant);                                                     \
    type value = (type)samples[i] + (i % 3 == 0 ? (type)(constant) * (type)(i / 3) : 0);           \
    CHECK(value / (type)(constant) == value / variable);                                           \
    CHECK(value % (type)(constant) == value % variable);                                           \
    CHECK(value *(type)(constant) == value * variable);                                            \
  }
#define NARROW(constant) SAME(int, constant) SAME(int, -(constant)) SAME(unsigned, constant)
#define WIDE(constant) SAME(long, constant) SAME(long, -(constant)) SAME(u64, constant)
#define BOTH(constant) NARROW(constant) WIDE(constant)

int main(void) {
  u64 state = 1;
  for (int i = 0; i < 300; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    samples[i] = i < 192 ? (1ul << i / 3) + i % 3 - 1 : i % 2 ? state : -(state >> i % 64);
  }
  BOTH(2) BOTH(3) BOTH(5) BOTH(6) BOTH(7) BOTH(9) BOTH(10) BOTH(14) BOTH(15) BOTH(16) BOTH(19);
  BOTH(24) BOTH(100) BOTH(641) BOTH(65535) BOTH(1000000007) BOTH(0x7fffffff) BOTH(0x80000000u);
  SAME(unsigned, 0xfffffffbu) WIDE(0x100000001) WIDE(1000000000000000000) WIDE(0x7fffffffffffffff);
  WIDE(0x8000000000000000) SAME(u64, 0xffffffffffffffc5);
}
