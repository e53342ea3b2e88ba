/* Folds many results into one printed line, so that a table of cases has a short expected output.
   Build with -DTRACE to print every value instead, and compare that with gcc's. */
#ifndef DIGEST_H
#define DIGEST_H

int printf(const char *, ...);

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static unsigned long digest_state;

__attribute__((noinline)) static void mix(unsigned long value) {
#ifdef TRACE
  printf("%lx\n", value);
#endif
  digest_state = (digest_state ^ value) * 0x9e3779b97f4a7c15 + 1;
  digest_state ^= digest_state >> 29;
}

static void report(const char *title) {
  printf("%s: %016lx\n", title, digest_state);
  digest_state = 0;
}

#endif
