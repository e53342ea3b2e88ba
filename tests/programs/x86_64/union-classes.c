// only: x86_64
// not: macos
// Unions whose class takes care to work out. Each is passed to a function that is defined to take
// plain registers, to see where it goes.
#include "check.h"

union with_long_double {
  int first;
  long double real;
  struct {
    long low;
    float ratio;
    unsigned high;
  } parts;
};

union with_zero_width {
  float real;
  unsigned long : 0;
};

// Its bit-field counts as a misaligned short, which sends it to the stack.
struct misaligned {
  char first;
  union __attribute__((packed)) {
    int bits : 14;
  } second;
};

__attribute__((noipa)) long second_register(long rdi, long rsi) { return rsi; }
__attribute__((noipa)) int first_register(int rdi) { return rdi; }

long pass_long_double(union with_long_double) __asm__("second_register");
int pass_zero_width(union with_zero_width) __asm__("first_register");
int pass_misaligned(struct misaligned, int) __asm__("first_register");

int main(void) {
  CHECK(pass_long_double((union with_long_double){.parts = {1, 0, 7}}) == 7L << 32);
  CHECK(pass_zero_width((union with_zero_width){1.0f}) == 0x3f800000);
  CHECK(pass_misaligned((struct misaligned){1}, 9) == 9);
}
