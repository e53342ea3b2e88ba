// An empty struct takes no register, however it is aligned.
#include "check.h"

struct empty {
} __attribute__((aligned(16)));

__attribute__((noinline)) static long after_empty(int first, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, first);
  __builtin_va_arg(list, struct empty);
  return first + __builtin_va_arg(list, long);
}

int main(void) {
  CHECK(after_empty(1, (struct empty){}, 2l) == 3);
  // This is how gcc passes the same arguments.
  CHECK(after_empty(1, 2l, 7l) == 3);
}
