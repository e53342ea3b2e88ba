// A vector whose lanes are all constants is made whole.
#include "check.h"

typedef signed char bytes __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef long longs __attribute__((vector_size(16)));

int main(void) {
  bytes few = {-1, 2, -128};
  CHECK(few[0] == -1 && few[1] == 2 && few[2] == -128 && few[3] == 0 && few[15] == 0);
  floats sum = (floats){1.5f, -2, 0, 4} + (floats){0};
  CHECK(sum[0] == 1.5f && sum[1] == -2 && sum[2] == 0 && sum[3] == 4);
  longs pair = {-3, 1L << 40};
  CHECK(pair[0] == -3 && pair[1] == 1L << 40);
}
