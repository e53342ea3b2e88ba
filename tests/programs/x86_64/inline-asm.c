// only: x86_64
// The constraints and operand modifiers that real code uses.
#include "check.h"

typedef int v4 __attribute__((vector_size(16)));
static long table[4] = {10, 20, 30, 40};

static long system_call(long number, long a, long b, long c, long d) {
  register long fourth __asm__("r10") = d;
  long result;
  __asm__ volatile("syscall"
                   : "=a"(result)
                   : "a"(number), "D"(a), "S"(b), "d"(c), "r"(fourth)
                   : "rcx", "r11", "memory");
  return result;
}

static void fixed_registers(void) {
  unsigned long low, high;
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(1UL << 63), "rm"(6UL) : "cc");
  CHECK(low == 0 && high == 3);

  unsigned a, b, c, d;
  __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(0), "c"(0));
  CHECK(a > 0 && b != 0);

  char from[] = "copied", to[sizeof from], *source = from, *target = to;
  unsigned long count = sizeof from;
  __asm__ volatile("rep movsb" : "+D"(target), "+S"(source), "+c"(count) : : "memory");
  CHECK(count == 0 && target == to + sizeof from && to[5] == 'd');

  CHECK(system_call(39, 0, 0, 0, 0) > 0);

  unsigned __int128 product;
  __asm__("mulq %2" : "=A"(product) : "a"(-1UL), "r"(16UL));
  CHECK(product == (unsigned __int128)-1UL * 16);
}

static void modifiers(void) {
  unsigned long word = 0x1122334455667788;
  __asm__("xchgb %b0, %h0" : "+Q"(word));
  CHECK(word == 0x1122334455668877);
  __asm__("rolw $8, %w0" : "+r"(word));
  CHECK(word == 0x1122334455667788);
  __asm__("movl %k0, %k0" : "+r"(word));
  CHECK(word == 0x55667788);

  short half = 1;
  __asm__("add%z0 %1, %0" : "+m"(half) : "I"(31));
  CHECK(half == 32);

  long value;
  __asm__("movq %c2(%1), %0" : "=r"(value) : "r"(table), "i"(16) : "memory");
  CHECK(value == 30);
  __asm__("movq %H1, %0" : "=r"(value) : "o"(table));
  CHECK(value == 20);
  __asm__("movq %a1, %0" : "=r"(value) : "p"(table + 3) : "memory");
  CHECK(value == 40);
  __asm__("{movq $5, %0|mov %0, 6}" : "=r"(value));
  CHECK(value == 5);
  __asm__(".intel_syntax noprefix\n\tlea rax, [rdi + 2*rdi]\n\t.att_syntax"
          : "=a"(value)
          : "D"(7L));
  CHECK(value == 21);
}

static int set_bit(unsigned long *word, long bit) {
  _Bool was_set;
  __asm__("lock btsq %2, %0" : "+m"(*word), "=@ccc"(was_set) : "Jr"(bit));
  return was_set;
}

static void flag_outputs(void) {
  unsigned long word = 0;
  CHECK(!set_bit(&word, 40) && set_bit(&word, 40) && word == 1UL << 40);
  int less, equal;
  __asm__("cmpl %3, %2" : "=@ccl"(less), "=@ccz"(equal) : "r"(-1), "i"(1));
  CHECK(less == 1 && equal == 0);
}

static void x87(long double x) {
  long double y;
  __asm__("fsqrt" : "=t"(y) : "0"(x));
  CHECK(y == 3);
  __asm__("fscale" : "+t"(y) : "u"(2.0L));
  CHECK(y == 12);
  __asm__("fyl2x" : "=t"(y) : "0"(8.0L), "u"(5.0L) : "st(1)");
  CHECK(y == 15);
  double significand, exponent;
  __asm__("fxtract" : "=t"(significand), "=u"(exponent) : "0"(12.0));
  CHECK(significand == 1.5 && exponent == 3);
  long rounded;
  __asm__("fistpll %0" : "=m"(rounded) : "t"(x + 0.75L) : "st");
  CHECK(rounded == 10);
  __asm__("fadd %2, %0" : "=&t"(y) : "0"(x), "f"(1.0L));
  CHECK(y == 10);
}

static void vectors(void) {
  v4 v = {1, 2, 3, 4};
  __asm__("pshufd %1, %0, %0" : "+x"(v) : "n"(0x1b));
  CHECK(v[0] == 4 && v[3] == 1);
  int bits;
  __asm__("movd %1, %0" : "=r"(bits) : "x"(1.0f));
  CHECK(bits == 0x3f800000);
}

// No register is left for an address.
static void locals_in_memory(void) {
  long pair[2] = {3, 4}, sum;
  __asm__("mov %1, %%rax; add %H1, %%rax; mov %%rax, %0"
          : "=m"(sum)
          : "m"(pair)
          : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
            "r15");
  CHECK(sum == 7);
}

// Top-level assembly comes first, so a function can use its macros and replace its symbols.
__asm__(".macro twice reg; add \\reg, \\reg; .endm; .set replaced, main");
__attribute__((noinline)) int replaced(int value) {
  __asm__("twice %0" : "+r"(value));
  return value;
}

static int is_negative(long value) {
  __asm__ goto("test %0, %0; js %l[negative]" : : "r"(value) : "cc" : negative);
  return 0;
negative:
  return 1;
}

int main(void) {
  fixed_registers();
  modifiers();
  flag_outputs();
  // A value left on the x87 stack would overflow it by the ninth round.
  for (int round = 0; round < 10; round++) x87(9);
  vectors();
  locals_in_memory();
  CHECK(replaced(4) == 8);
  CHECK(is_negative(-1) && !is_negative(1));
}
