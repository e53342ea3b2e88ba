#include <setjmp.h>
#include <stdio.h>

struct point {
  double x;
  int tags[2];
};
static jmp_buf back;
_Thread_local int calls = 2;
const char *words[] = {"fell", "jumped"};

struct point halve(struct point p, void (*then)(int)) {
  p.x /= 2;
  if (then) then(__builtin_popcount(++calls));
  return p;
}
extern __typeof__(halve) also_halve __attribute__((alias("halve")));

__attribute__((noinline)) static void leave(int value) { longjmp(back, value + 5); }

int main(void) {
  static void *next[] = {&&first, &&second};
  volatile int step = 0;
  int value = setjmp(back);
  goto *next[step++];
first:
  halve((struct point){0}, leave);
second:
  printf("%d %g %s %d\n", calls, also_halve((struct point){3}, NULL).x, words[step - 1], value);
}
