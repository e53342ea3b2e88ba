// Arrays in blocks that do not nest take room once, and those that can be live together stay apart.
// flags: -O2
#include "check.h"

__attribute__((noinline)) static void fill(char *buffer, int value) {
  for (int i = 0; i < 4096; i++) buffer[i] = value;
}

#define USE(value, ...)                                                                            \
  do {                                                                                             \
    char buffer[4096];                                                                             \
    fill(buffer, value);                                                                           \
    __VA_ARGS__;                                                                                   \
    CHECK(buffer[0] == (value) && buffer[4095] == (value));                                        \
  } while (0)
#define FOUR(code) code, code, code, code
#define MANY(value)                                                                                \
  ({                                                                                               \
    USE(value);                                                                                    \
    USE(value + 1);                                                                                \
    USE(value + 2);                                                                                \
    USE(value + 3);                                                                                \
  })

// With a slot for each of its 64 buffers, this would need 50 MiB of stack.
static int descend(int depth) {
  FOUR((FOUR(MANY(1))));
  if (depth) USE(9, CHECK(descend(depth - 1) == depth - 1));
  return depth;
}

static void nested(void) {
  USE(1, USE(2, USE(3); USE(4)); USE(5));
  {
    char *late = 0;
  again:
    USE(6);
    if (late) {
      CHECK(late[100] == 7);
      return;
    }
    char declared_after[4096];
    fill(late = declared_after, 7);
    goto again;
  }
}

int main(void) {
  nested();
  CHECK(descend(200) == 200);
  return 0;
}
