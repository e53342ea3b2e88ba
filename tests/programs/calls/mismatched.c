// flags: -w -std=gnu17
// with: parts/mismatched.c
// not: macos
// Calls that disagree with their callee in the ways that old code gets away with.
#include "check.h"

int takes_none(int, char *), gives_none(void), sum_of();
void gives_one(int *);
long length_of(long);
int first_two(int, ...);

int main(void) {
  int seen = 0;
  gives_none(), gives_one(&seen);
  CHECK(takes_none(1, "two") == 3 && seen == 1);
  CHECK(length_of((long)"four") == 4);
  CHECK(sum_of(3, 10, 20, 12) == 42);
  CHECK(first_two(5, 6, 7) == 11);
}
