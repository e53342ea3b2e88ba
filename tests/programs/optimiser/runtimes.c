// Code that the compilers in .NET 10 or Mono 6 get wrong when it is put plainly.
#include <string.h>
#include "check.h"

#define APART __attribute__((noinline))

int zero, seen, complement;

/* The complement of a comparison is never zero, so testing it says nothing of the comparison. */
APART static void complements(void) {
  seen = zero == 0;
  complement = ~seen;
  if (complement) seen = 5;
  CHECK(zero == 0 && seen == 5);
  complement = (zero < 1) ^ -1;
  if (complement) seen = 6;
  CHECK(zero < 1 && seen == 6);
}

static unsigned rotate(unsigned x, int count) { return x << count | x >> (32 - count); }
APART static int is_rotation_set(unsigned x) { return (x << 8 | x >> 24) != 0; }
APART static int is_either_set(unsigned long x) { return (x << 8 ^ x >> 56) ? 5 : 7; }
APART static int is_call_set(unsigned x) { return rotate(x, 3) != 0; }
APART static long times_least(long x) { return x * (-0x7fffffff - 1); }

APART static double to_double(unsigned long x) { return x; }

APART static int swap_for_itself(int *cell) {
  int seen = __atomic_load_n(cell, __ATOMIC_RELAXED);
  return __sync_bool_compare_and_swap(cell, seen, seen) && *cell == seen;
}

APART static long fill(int byte) {
  long words[2];
  memset(words, byte, sizeof words);
  memset(words, 0x1234, zero + 4);
  return words[0];
}

int main(void) {
  complements();
  for (int x = 0; x < 2; x++)
    CHECK(is_rotation_set(x) == x && is_either_set(x) == 7 - 2 * x && is_call_set(x) == x);
  CHECK(to_double(0xffffffffb0ee7400) == 0x1.ffffffff61dcep+63 && swap_for_itself(&(int){9}));
  CHECK(times_least(3) == -0x180000000 && fill(0x4501) == 0x0101010134343434);
}
