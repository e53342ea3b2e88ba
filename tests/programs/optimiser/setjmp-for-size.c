// flags: -Os
// A function that calls setjmp is not optimised. Its last block must still reach the epilogue when
// an edge has moves.
#include "check.h"
#include <setjmp.h>

static jmp_buf handler;
static int calls;
static const char *volatile present = "ax", *volatile absent;

__attribute__((noinline)) static void record(const char *text) { calls += 1 + (*text == 'x'); }

__attribute__((noinline)) static void guarded(const char *text) {
  if (setjmp(handler)) __builtin_abort();
  record(text ? text + 1 : "");
  CHECK(calls < 4);
  record("");
}

int main(void) {
  guarded(present);
  CHECK(calls == 3);
  calls = 0;
  guarded(absent);
  CHECK(calls == 2);
}
