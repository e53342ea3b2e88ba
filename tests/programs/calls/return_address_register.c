// The return address survives a quick path that needs every register, and asm that destroys it.
// only: aarch64 riscv64
#include "check.h"

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)
#define LOAD(n) long v##n = cells[n];
#define STORE(n) cells[14 - n] = v##n;

__attribute__((noinline)) static long slow(long x) { return x + 1; }

__attribute__((noinline)) static long crowded(volatile long *cells, long is_slow) {
  EACH(LOAD)
  EACH(STORE)
  return is_slow ? slow(is_slow) * 2 : 0;
}

__attribute__((noinline)) static int calls_in_asm(int x) {
#ifdef __riscv
  asm volatile("jal 1f\n1:" : : : "ra");
#else
  asm volatile("bl 1f\n1:" : : : "lr");
#endif
  return x + 1;
}

int main(void) {
  volatile long cells[15] = {5}, zero = 0;
  CHECK(crowded(cells, zero) == 0 && cells[14] == 5);
  CHECK(crowded(cells, zero + 1) == 4 && cells[0] == 5);
  CHECK(calls_in_asm(zero) == 1);
}
