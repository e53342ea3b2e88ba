// Makes a compiler use jump tables, thread-locals, merged constants, cold code and cleanups.
#include <stdio.h>
#include <stdlib.h>

_Thread_local int total = 100;
static const char *state = "dirty";

static void clean(const char **text) { state = *text; }

__attribute__((noinline)) static void step(int i) {
  __attribute__((cleanup(clean))) const char *text = "cleaned";
  switch (i) {
  case 0: total += 3; break;
  case 1: total *= 2; break;
  case 2: total -= 50; break;
  case 3: total ^= 1; break;
  case 4: total += atoi("6"); break;
  case 5: puts("never"); break;
  default: abort();
  }
}

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < 4 + argc; i++) step(i);
  printf("%d %g %s\n", total, argc * 2.5, state);
}
