// Moves on the edges of a loop and of a computed goto, in functions that are compiled one after the
// other.
#include "check.h"

#define APART __attribute__((noinline))

APART static unsigned long fibonacci(int n) {
  unsigned long a = 0, b = 1;
  do {
    unsigned long sum = a + b;
    a = b;
    b = sum;
  } while (--n);
  return a;
}

APART static int swapped_if(int which, int a, int b) {
  static void *const targets[] = {&&swap, &&keep};
  goto *targets[which];
swap:;
  int old = a;
  a = b;
  b = old;
keep:
  return a * 10 + b;
}

APART static int rotated(int n, int a, int b, int c) {
  while (n--) {
    int first = a;
    a = b, b = c, c = first;
  }
  return a * 100 + b * 10 + c;
}

int main(void) {
  CHECK(fibonacci(50) == 12586269025);
  CHECK(swapped_if(0, 1, 2) == 21 && swapped_if(1, 1, 2) == 12);
  CHECK(rotated(4, 1, 2, 3) == 231 && rotated(0, 1, 2, 3) == 123);
}
