// Aggregates that travel in registers, written and read in pieces of other sizes than the
// registers'.
#include "check.h"

#define OPAQUE __attribute__((noipa))

struct point {
  float x, y, z;
};
struct mixed {
  signed char tag;
  short count;
  int value;
};
struct color {
  unsigned char r, g, b;
};
struct span {
  long start, end;
};
union bits {
  double real;
  unsigned halves[2];
};

OPAQUE static struct point add(struct point a, struct point b) {
  return (struct point){a.x + b.x, a.y + b.y, a.z + b.z};
}

OPAQUE static struct mixed negate(struct mixed m) {
  if (m.tag == 0) return m;
  m.tag = -m.tag, m.count = -m.count;
  return m;
}

OPAQUE static struct color gray(struct color c) {
  struct color result;
  for (int i = 0; i < 2; i++) result.r = result.g = c.b + i, c.b += 2;
  result.b = c.r;
  return result;
}

OPAQUE static unsigned high_half(union bits b) { return b.halves[1]; }
OPAQUE static long length(struct span s) { return s.end - s.start; }

// It arrives on the stack and leaves in registers.
OPAQUE static long pass_on(long a, long b, long c, long d, long e, long f, long g, long h,
                           struct span s) {
  return length(s) + a + b + c + d + e + f + g + h;
}

int main(void) {
  struct point p = add((struct point){1, 2, 3}, (struct point){10, 20, 30});
  CHECK(p.x == 11 && p.y == 22 && p.z == 33);
  struct mixed m = negate((struct mixed){3, 300, -7});
  CHECK(m.tag == -3 && m.count == -300 && m.value == -7);
  CHECK(negate((struct mixed){0, -1, 5}).count == -1);
  struct color c = gray((struct color){200, 0, 250});
  CHECK(c.r == 253 && c.g == 253 && c.b == 200);
  CHECK(high_half((union bits){1.0}) == 0x3ff00000);
  CHECK(pass_on(1, 1, 1, 1, 1, 1, 1, 1, (struct span){5, 105}) == 108);
}
