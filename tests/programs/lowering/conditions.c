// Conditions short-circuit, and code that cannot run needs no definitions.
// flags: -w
#include "check.h"

void missing(void);
static int calls;

static int counted(int value) {
  calls++;
  return value;
}

static int jump_into_dead_code(int x) {
  if (x) goto inside;
  if (0) {
    missing();
  inside:
    return 1;
  }
  return 0;
}

int main(void) {
  if (0) missing();
  if (sizeof(int) == 1 && counted(1)) missing();
  while (0) missing();
  switch (2) {
  case 1: missing();
  case 2: break;
  default: missing();
  }
  1 ? (void)0 : missing();
  CHECK(jump_into_dead_code(1) && !jump_into_dead_code(0));

  CHECK((counted(0) && counted(1)) == 0 && calls == 1);
  CHECK((counted(7) || counted(1)) == 1 && calls == 2);
  CHECK(counted(2) + (counted(0) || counted(9)) * (counted(1) ? 3 : 4) == 5 && calls == 6);

  volatile double nan = __builtin_nan(""), negative_zero = -0.0;
  volatile long high = 1L << 40;
  volatile __int128 higher = (__int128)1 << 100;
  CHECK(nan && !(nan < 1) && !(nan >= 1) && nan != nan && !(nan == 0) && !negative_zero);
  CHECK(high && !(int)high && (_Bool)high && higher && !(long)higher && !!higher == 1);
  CHECK(__builtin_expect(high, 0) && __builtin_expect(high, 0) == high);
}
