// Each callee is called through the type that the AAPCS64 makes its struct equal to.
// only: aarch64
// not: macos
#include "check.h"

struct with_empty_elements {
  struct {
  } nothing[2];
  double value;
};

struct __attribute__((aligned(16))) aligned_bits {
  unsigned value : 9;
};

union with_zero_width {
  char : 0;
  float value;
};

static float in_integer_register(union with_zero_width u) { return u.value; }
static double homogeneous(struct with_empty_elements s) { return s.value; }
static long in_next_registers(long first, struct aligned_bits s) { return first + s.value; }

int main(void) {
  void *volatile callees[] = {homogeneous, in_next_registers, in_integer_register};
  CHECK(((double (*)(long, double))callees[0])(0, 2.5) == 2.5);
  CHECK(((long (*)(long, long, long))callees[1])(1, 20, 300) == 21);
  CHECK(((float (*)(int, float))callees[2])(0x3f800000, 5) == 1);
}
