// Accesses that are paired, reordered or merged with a step of their pointer still see each other.
// flags: -fno-strict-aliasing
#include "check.h"

#define APART __attribute__((noinline))

APART static long store_between_loads(long *p, long *q) {
  long first = p[0];
  *q = 50;
  return first + p[1];
}

APART static long load_between_stores(long *p, long *q) {
  p[0] = 5;
  long seen = *q;
  p[1] = 6;
  return seen;
}

APART static long overlapping(long *p) {
  long first = p[0];
  ((int *)p)[2] = 9;
  return first + p[1];
}

APART static long *follow(long **p) { return p[0] + (long)p[1]; }

APART static char *copy_back(char *to, const char *from, int count) {
  while (count--) *--to = *from++;
  return to;
}

APART static void **thread(void **p, int count) {
  for (; count--; p++) *p = p;
  return p;
}

static char odd[1], bytes[16];
static struct __attribute__((packed)) {
  char pad;
  long value;
} packed;

int main(void) {
  long a[4] = {1, 2};
  CHECK(store_between_loads(a, a + 1) == 51);
  CHECK(load_between_stores(a, a) == 5 && (a[1] = 3, load_between_stores(a, a + 1) == 3));
  CHECK(overlapping(a) == 14);
  CHECK(follow((long *[]){a, (long *)2}) == a + 2);
  CHECK(copy_back(bytes + 3, "abc", 3) == bytes && bytes[0] == 'c' && bytes[2] == 'a');
  void *cells[3];
  CHECK(thread(cells, 3) == cells + 3 && cells[0] == cells && cells[2] == cells + 2);

  // A global at an odd address cannot have the low bits of that address scaled.
  odd[0] = 1;
  *(volatile long *)&bytes = 0;
  packed.value = -2;
  __builtin_memcpy(bytes + 1, &packed.value, 8);
  CHECK(packed.value == -2 && bytes[1] == (char)-2 && bytes[8] == (char)-1 && odd[0]);
}
