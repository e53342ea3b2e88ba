// Struct values do not change behind the back of the expression that made them.
#include "check.h"

struct big {
  long v[12];
};
struct triple {
  char c[3];
};
static struct big shared;

static struct big reversed(const struct big *from) {
  struct big to;
  for (int i = 0; i < 12; i++) to.v[i] = from->v[11 - i];
  return to;
}

static struct big reversed_copy(struct big from) { return reversed(&from); }

static long spoil(struct big own) {
  shared.v[0] = -1;
  return own.v[0]++;
}

int main(void) {
  struct big a = {{1, [11] = 2}}, b, c = {{7}};
  a = reversed(&a);
  CHECK(a.v[0] == 2 && a.v[11] == 1);
  c = reversed_copy(c);
  CHECK(c.v[0] == 0 && c.v[11] == 7);
  shared = b = a;
  CHECK(spoil(shared) == 2 && shared.v[0] == -1 && spoil(b) == 2 && b.v[0] == 2);
  CHECK((a.v[0] ? a : c).v[11] == 1 && reversed(&c).v[0] == 7 && (b = c).v[11] == 7);

  struct triple row[7];
  volatile int five = 5;
  CHECK(&row[five] - row == 5 && row - &row[five] == -5 && &row[6] - five == row + 1);

  union {
    float real;
    unsigned short halves[2];
  } pun;
  pun.real = 1;
  CHECK(pun.halves[five - 4] == 0x3f80);
}
