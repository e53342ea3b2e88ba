// Cleanups run, and VLAs are freed, on every way out of a block.
#include "check.h"

static long trail;
struct pair {
  long a, b, c;
};

static void mark(int *digit) { trail = trail * 10 + *digit; }
static void wipe(struct pair *p) { p->a = p->c = 0; }
#define MARK(name, digit) int name __attribute__((cleanup(mark))) = digit

static struct pair result_is_taken_first(void) {
  struct pair p __attribute__((cleanup(wipe))) = {1, 2, 3};
  return p;
}

static int leave(int how) {
  trail = 0;
  MARK(a, 1);
  for (MARK(i, 2); i < 3; i++) {
    MARK(b, 4);
    switch (how) {
    case 0: {
      MARK(c, 5);
      break;
    }
    case 1: continue;
    case 2: goto out;
    default: return a;
    }
    if (how == 0) break;
  }
out:
  trail = trail * 10 + 9;
  return 0;
}

int main(void) {
  CHECK(leave(0) == 0 && trail == 54291);
  CHECK(leave(1) == 0 && trail == 4391);
  CHECK(leave(2) == 0 && trail == 4291);
  CHECK(leave(3) == 1 && trail == 421);
  CHECK(result_is_taken_first().c == 3);

  int rounds = 0;
  volatile int size = 100000;
again: {
  volatile char big[size];
  big[size - 1] = 1;
  rounds += big[size - 1];
  if (rounds < 1000) goto again;
}
  for (int i = 0; i < 1000; i++) {
    volatile int grid[size / 100][i % 7 + 1];
    grid[999][i % 7] = i;
    if (grid[999][i % 7] % 2) continue;
    CHECK(sizeof grid == 4000u * (i % 7 + 1) && &grid[5] - &grid[2] == 3);
  }
}
