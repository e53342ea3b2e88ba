// VLAs are freed however their scope is left, `alloca` works inside any expression, and `longjmp`
// finds the right call of the right frame.
#include <alloca.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>
#include "check.h"

#define APART __attribute__((noinline))

APART static int fill(char *block, int size, int mark) { return memset(block, mark, size), mark; }
APART static int pick(int a, char *block, int b) { return a + block[0] + b; }

/* Without freeing, this would take gigabytes. */
static void nested_arrays(void) {
  for (int round = 1; round < 40000; round++) {
    int size = 1 + round % 1000 * 40;
    char outer[size];
    fill(outer, size, 1);
    for (int inner_round = 0; inner_round < 2; inner_round++) {
      _Alignas(64) char inner[40001 - size];
      fill(inner, sizeof inner, 2);
      CHECK((uintptr_t)inner % 64 == 0);
      if (round % 3) continue;
    }
    CHECK(outer[0] == 1 && outer[size - 1] == 1);
  }
}

static jmp_buf places[3][2];

APART static int descend(int depth) {
  volatile int visits = 0;
  char own[depth + 1];
  own[depth] = depth;
  if (setjmp(places[depth][0]) == 5) visits += 10;
  switch (setjmp(places[depth][1])) {
  case 0: break;
  case 1: return visits + 100 * own[depth];
  default: CHECK(0);
  }
  if (visits++) longjmp(places[depth][1], 0);
  if (depth == 2) longjmp(places[1][0], 5);
  return descend(depth + 1) + 1000;
}

int main(void) {
  nested_arrays();
  char *first = 0;
  CHECK(pick(1, memset(first = alloca(3), 7, 3),
             pick(10, memset(alloca(first ? 2 : 1), 20, 1), 30)) == 68);
  CHECK((uintptr_t)first % 16 == 0 && first[2] == 7);
  CHECK(descend(0) == 1112);
}
