// not: dotnet
/* A function finds its caller's frame and return address. */
#include "../check.h"

static void *outer_frame, *outer_return;

static __attribute__((noinline)) int inner(void) {
  return __builtin_frame_address(1) == outer_frame && __builtin_return_address(1) == outer_return;
}

static __attribute__((noinline)) void outer(void) {
  outer_frame = __builtin_frame_address(0), outer_return = __builtin_return_address(0);
  CHECK(outer_frame && outer_return && inner());
}

int main(void) { outer(); }
