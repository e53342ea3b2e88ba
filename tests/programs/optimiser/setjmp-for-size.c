// At -Os a function that calls setjmp is not optimised. Its last block must still reach the
// epilogue when an edge has moves.
#include "check.h"
#include <setjmp.h>

static jmp_buf handler;
static int calls;
static const char *volatile text;

__attribute__((noinline)) static void record(const char *word) {
  calls += 1 + (*word == 'x');
  CHECK(calls < 4);
}

__attribute__((noinline)) static void guarded(void) {
  setjmp(handler);
  record(text ? text + 1 : "");
  record("");
}

int main(void) {
  text = "ax";
  guarded();
  CHECK(calls == 3);
  calls = 0;
  text = 0;
  guarded();
  CHECK(calls == 2);
}
