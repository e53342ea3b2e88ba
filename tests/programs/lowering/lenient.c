// `optimize` can ask for wrapping arithmetic and free aliasing, function by function.
#include "check.h"

__attribute__((noinline, optimize("wrapv"))) static int grows(int x) { return x + 1 > x; }

#pragma GCC optimize "-fno-strict-aliasing"
__attribute__((noinline)) static int overwritten(int *whole, float *real) {
  *whole = 1;
  *real = 0;
  return *whole;
}

int main(void) {
  int object;
  void *volatile same = &object;
  volatile int greatest = __INT_MAX__;
  CHECK(!grows(greatest) && !overwritten(same, same));
}
