// Switches of every width, computed gotos, and jumps out of statement expressions.
#include "check.h"

static int classify(unsigned x) {
  switch (x) {
  case 0:
  case 1:
  case 5: return 1;
  case 0x7ffffff0 ... 0x80000010: return 2;
  default:
  case 9: return 3;
  case 0xffffffff: return 4;
  }
}

static int classify_wide(__int128 x) {
  switch (x) {
  case -2 ... 2: return 1;
  case (__int128)1 << 64: return 2;
  }
  return 0;
}

static int interpret(const char *code) {
  static const int offsets[] = {&&halt - &&halt, &&increment - &&halt, &&twice - &&halt};
  int value = 0;
  goto *(&&halt + offsets[(int)*code++]);
increment:
  value++;
  goto *(&&halt + offsets[(int)*code++]);
twice:
  value *= 2;
  goto *(&&halt + offsets[(int)*code++]);
halt:
  return value;
}

static void *address_without_a_jump(void) {
  static void *volatile kept = &&here;
here:
  return kept;
}

static int unrolled(int count) {
  int sum = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
  case 0: do { sum++;
    case 2: sum++;
    case 1: sum++;
    } while (--rounds);
  }
  return sum;
}

int main(void) {
  CHECK(classify(1) == 1 && classify(0x80000000) == 2 && classify(9) == 3 && classify(-1) == 4);
  CHECK(classify_wide(-1) == 1 && classify_wide((__int128)1 << 64) == 2 && !classify_wide(3));
  CHECK(interpret("\1\2\2\1") == 5 && address_without_a_jump() && unrolled(7) == 7);
  int sum = 0;
  for (int i = 0; i < 9; i++)
    sum += 100 + ({
             if (i == 1) continue;
             if (i == 3) break;
             i;
           });
  CHECK(sum == 202);
  do {
    if (sum) continue;
    sum = 1;
  } while (0);
  CHECK(sum == 202);
}
