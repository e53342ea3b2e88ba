/* What the differential programs share. Each takes a seed and a count, and prints what the library
 * makes of that many random cases; the output must be the same with glibc. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t random_state;

static inline uint64_t bits(void) {
  uint64_t z = random_state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static inline int below(int limit) { return bits() % limit; }
static inline int one_of(const char *choices) { return choices[below(strlen(choices))]; }
#define PICK(...)                                                                                  \
  ((const char *[]){__VA_ARGS__}[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

/* Short numbers are as likely as long ones. */
static inline uint64_t any_integer(void) {
  int shift = below(64);
  uint64_t value = bits() >> shift;
  return below(4) ? value : -value;
}

static inline char *random_text(char *text, int length, const char *alphabet) {
  for (int i = 0; i < length; i++) text[i] = one_of(alphabet);
  text[length] = 0;
  return text;
}

static inline void print_bytes(const void *data, int size) {
  while (size--) printf("%02x", ((const unsigned char *)data)[size]);
  putchar(' ');
}

#define LONG_DOUBLE_BYTES (__LDBL_MANT_DIG__ == 64 ? 10 : 16)

/* A rounding direction, set without libm: 0 is to nearest. */
static inline void set_rounding(unsigned long mode) {
#if defined __x86_64__
  unsigned sse = 0x1f80 | mode << 13;
  unsigned short x87 = 0x37f | mode << 10;
  __asm__ volatile("ldmxcsr %0\nfldcw %1" : : "m"(sse), "m"(x87));
#elif defined __aarch64__
  __asm__ volatile("msr fpcr, %0" : : "r"(mode << 22));
#else
  __asm__ volatile("fsrm %0" : : "r"(mode));
#endif
}

static void run_case(void);

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  random_state = atol(argv[1]);
  for (int left = atoi(argv[2]); left; left--) run_case(), putchar('\n');
}
