// only: riscv64
// The integer beside a float in a struct arrives with anything in its upper bits.
#include "check.h"

struct pair {
  float real;
  int whole;
};

static long whole_of(struct pair pair) { return pair.whole; }

int main(void) {
  long (*volatile call)(float, long) = (long (*)(float, long))(void *)whole_of;
  CHECK(call(1, 0xfffffffb) == -5);
  CHECK(call(1, 0x1234567800000005) == 5);
}
