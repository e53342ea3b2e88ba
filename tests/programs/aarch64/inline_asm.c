// only: aarch64
#include "check.h"

typedef int four_ints __attribute__((vector_size(16)));

long global = 77;

// A function that calls nothing must still save the link register if asm destroys it.
__attribute__((noinline)) static long destroys_link(long x) {
  asm volatile("bl 1f\n1: add %0, %0, 1" : "+r"(x) : : "x30", "x19", "v8");
  return x;
}

static long system_call(long number) {
  register long x8 asm("x8") = number, x0 asm("x0");
  asm volatile("svc 0" : "=r"(x0) : "r"(x8) : "memory");
  return x0;
}

static int is_odd(long x) {
  asm goto("tbnz %0, 0, %l1" : : "r"(x) : : odd);
  return 0;
odd:
  return 1;
}

int main(void) {
  int word;
  long sum, cell = 5;
  asm("add %w0, %w1, %2" : "=r"(word) : "r"(-10), "I"(4096));
  CHECK(word == 4086);
  asm("add %0, %1, %2" : "=r"(sum) : "r"(1l), "rI"(4097l));
  CHECK(sum == 4098);
  asm("and %w0, %w1, %2" : "=r"(word) : "r"(0x1234), "K"(0xff00));
  CHECK(word == 0x1200);
  asm("orr %x0, %x1, %2" : "=r"(sum) : "rZ"(0l), "L"(0x5555555555555555));
  CHECK(sum == 0x5555555555555555);
  asm("ldxr %0, %1; clrex" : "=&r"(sum) : "Q"(cell));
  CHECK(sum == 5);
  asm("str %1, %0" : "=m"(cell) : "r"(9l));
  CHECK(cell == 9);
#ifdef __APPLE__
  asm("adrp %0, %1@PAGE ; a comment\n ldr %0, [%0, %1@PAGEOFF]" : "=r"(sum) : "S"(&global));
#else
  asm("adrp %0, %1; ldr %0, [%0, :lo12:%1]" : "=r"(sum) : "S"(&global));
#endif
  CHECK(sum == 77);
  asm("ldr %0, %a1" : "=r"(sum) : "p"(&global) : "memory");
  CHECK(sum == 77);

  double root;
  float product;
  four_ints lanes = {1, 2, 3, 4};
  asm("fsqrt %d0, %d1" : "=w"(root) : "w"(6.25));
  asm("fmul %s0, %s1, %s1" : "=w"(product) : "w"(1.5f));
  asm("add %0.4s, %0.4s, %0.4s" : "+w"(lanes));
  CHECK(root == 2.5 && product == 2.25f && lanes[0] == 2 && lanes[3] == 8);

  CHECK(destroys_link(1) == 2);
  CHECK(system_call(172) > 0);
  CHECK(is_odd(3) && !is_odd(4));
}
