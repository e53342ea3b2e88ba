// always_inline functions need no other definition at any level, and may forward their arguments.
#include "check.h"

int snprintf(char *, __SIZE_TYPE__, const char *, ...);
int strcmp(const char *, const char *);
#define INLINE extern inline __attribute__((always_inline, gnu_inline))

struct pair {
  long a, b;
};
static int cleaned;

static void clean(int *amount) { cleaned += *amount; }
INLINE int later(int x);

INLINE struct pair swapped(struct pair p) {
  int amount __attribute__((cleanup(clean))) = 1;
  if (p.a == p.b) goto same;
  return (struct pair){p.b++, p.a};
same:
  return p;
}

INLINE int triangle(int n) {
  int *cells = __builtin_alloca(1000), sum = 0;
  for (int i = 0;; i++) {
    cells[i] = i;
    if (i > n) return sum;
    sum += cells[i];
  }
}

INLINE int count(int first, ...) { return first + __builtin_va_arg_pack_len(); }

INLINE int format(char *to, const char *text, ...) {
  return snprintf(to, 40, text, __builtin_va_arg_pack()) * count(1, __builtin_va_arg_pack());
}

static inline __attribute__((always_inline)) int twice(int x) { return later(x) * 2; }
static int (*volatile pointer)(int) = twice;

int main(void) {
  struct pair p = {1, 2}, q = swapped(swapped(swapped(p)));
  CHECK(q.a == 2 && q.b == 1 && p.b == 2 && swapped((struct pair){5, 5}).b == 5 && cleaned == 4);
  for (int i = 0; i < 1000; i++) CHECK(triangle(triangle(2)) == 6);
  char text[40];
  CHECK(format(text, "%d %.1f %s", 7, 0.5, "x") == 7 * 4 && !strcmp(text, "7 0.5 x"));
  CHECK(twice(3) == 8 && pointer(4) == 10);
}

INLINE int later(int x) { return x + 1; }
