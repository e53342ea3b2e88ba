// Operators on _Atomic objects of each kind, and the builtins.
#include "check.h"

struct two {
  short a, b;
};

int main(void) {
  _Atomic signed char byte = 127;
  _Atomic unsigned word = 6;
  _Atomic double real = 1.5;
  _Atomic _Bool flag = 0;
  _Atomic struct two pair = (struct two){1, 2};
  int array[4], *_Atomic pointer = array;

  CHECK(byte++ == 127 && byte == -128 && (byte >>= 1) == -64);
  CHECK((word += 4) == 10 && (word *= 3) == 30 && word-- == 30 && (word ^= 1) == 28);
  CHECK((word *= 0.5) == 14 && (real *= 3) == 4.5 && real++ == 4.5 && real == 5.5);
  CHECK(flag++ == 0 && ++flag == 1 && (pointer += 3) == array + 3 && --pointer == array + 2);
  pair = (struct two){3, 4};
  struct two copy = pair;
  CHECK(copy.a == 3 && copy.b == 4);

  short plain = -5, expected = 0;
  CHECK(!__atomic_compare_exchange_n(&plain, &expected, 9, 0, 5, 5) && expected == -5);
  CHECK(__atomic_compare_exchange_n(&plain, &expected, 9, 0, 5, 5) && plain == 9);
  CHECK(__atomic_nand_fetch(&plain, 3, 0) == ~1 && __atomic_exchange_n(&plain, 1, 2) == ~1);
  CHECK(__sync_add_and_fetch(&plain, 2) == 3 && __sync_val_compare_and_swap(&plain, 3, 4) == 3);
}
