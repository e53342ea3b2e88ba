// only: x86_64
// flags: -march=native
// What -march lets the compiler use gives the same results as the base instructions.
#include "check.h"

int main(void) {
  for (volatile int count = 0; count < 64; count++) {
    volatile unsigned long word = 0x8000000000000000 | 0x123456789abcdefUL * count;
    unsigned long up = word, down = word, signed_down = word;
    int ones = 0;
    for (int step = 0; step < count; step++)
      up += up, down /= 2, signed_down = signed_down / 2 | 1UL << 63;
    for (unsigned long rest = word; rest; rest /= 2) ones += rest % 2;
    CHECK(word << count == up && word >> count == down && (long)word >> count == (long)signed_down);
    CHECK(count >= 32 || (unsigned)word << count == (unsigned)up);
    CHECK(__builtin_popcountl(word) == ones);
  }
}
