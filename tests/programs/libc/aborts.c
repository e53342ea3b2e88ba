// not: dotnet
/* What must stop the program. */
#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include "check.h"

static void (*volatile release)(void *) = free;

static void free_twice(size_t size) {
  void *volatile block = malloc(size), *volatile other = malloc(size);
  release(block), release(other), release(block);
}

static void free_inside(size_t size) { release((char *)malloc(size) + 8); }
static void fail_assertion(size_t size) { assert(size == 0); }

static void abort_while_ignored(size_t unused) {
  signal(SIGABRT, SIG_IGN);
  abort();
}

static void expect_abort(void (*action)(size_t), size_t size, const char *message) {
  int ends[2], status;
  char text[512] = "";
  CHECK(!pipe(ends));
  if (!fork())
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}), dup2(ends[1], 2), action(size), _exit(0);
  close(ends[1]);
  CHECK(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  CHECK(read(ends[0], text, sizeof text - 1) >= 0 && strstr(text, message));
}

int main(void) {
  for (size_t size = 1; size < 8 << 20; size *= 12) expect_abort(free_twice, size, "double free");
  expect_abort(free_inside, 100, "invalid pointer");
  expect_abort(free_inside, 100000, "invalid pointer");
  expect_abort(fail_assertion, 1, "fail_assertion: Assertion `size == 0' failed.");
  expect_abort(abort_while_ignored, 0, "");
}
