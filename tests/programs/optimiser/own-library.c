// A program's own memset and putchar are not turned into calls of themselves.
#include "check.h"
#include <stddef.h>
#include <stdio.h>

static int calls;

__attribute__((noinline)) void *memset(void *to, int byte, size_t count) {
  for (size_t i = 0; i < count; i++) ((char *)to)[i] = byte;
  return to;
}

int putchar(int c) {
  calls++;
  printf("%c", c);
  return c;
}

int main(void) {
  char line[100];
  volatile size_t count = sizeof line;
  memset(line, 'x', count);
  putchar(line[99]);
  printf("\n");
  CHECK(calls == 1);
}
