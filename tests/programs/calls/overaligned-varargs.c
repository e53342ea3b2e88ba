// An argument that is aligned more than the stack, at each depth of the stack and after an alloca.
#include "check.h"
#include <stdarg.h>

struct __attribute__((aligned(64))) wide {
  long first, rest[9];
};

__attribute__((noipa)) static long sum(int count, ...) {
  va_list list;
  va_start(list, count);
  long total = 0;
  while (count--) {
    total += va_arg(list, long double);
    total += va_arg(list, struct wide).first;
  }
  va_end(list);
  return total;
}

__attribute__((noipa)) static void call(int room) {
  struct wide a = {100}, b = {20};
  CHECK(sum(2, 1.0L, a, 2.0L, b) == 123);
  volatile char more[room];
  more[0] = 7;
  CHECK(sum(1, 3.0L, b) == 23 && more[0] == 7);
}

int main(void) {
  for (int room = 1; room < 80; room += 16) {
    volatile char shift[room];
    shift[0] = room;
    call(shift[0]);
  }
}
