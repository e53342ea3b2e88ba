// Ways that end alike may share their code, but not half of the call for a thread-local address.
// flags: -Os -fPIC
#include "check.h"

_Thread_local int first = 1, second = 2;

__attribute__((noinline)) static int add(int *cell, int amount) { return *cell += amount; }

__attribute__((noinline)) int pick(int which) {
  int result;
  switch (which) {
  case 0: result = add(&first, 10); break;
  case 1: result = add(&second, 10); break;
  default: result = 0;
  }
  return add(&which, result) + 1;
}

__attribute__((noinline)) int same_ends(int which, int *cell) {
  if (which == 0) {
    *cell = 1;
    add(cell, 5), add(cell, 7);
  } else if (which == 1) {
    *cell = 2;
    add(cell, 5), add(cell, 7);
  } else {
    *cell = 3;
    add(cell, 7);
  }
  return *cell + which;
}

int main(void) {
  int cell;
  CHECK(pick(0) == 12 && pick(1) == 14 && pick(2) == 3);
  CHECK(same_ends(0, &cell) == 13 && same_ends(1, &cell) == 15 && same_ends(2, &cell) == 12);
}
