/* Compiled by gcc with glibc's headers and all its hardening, then linked with the bundled libc. */
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static jmp_buf escape;
static _Atomic char byte;
static _Atomic __int128 wide;
static _Atomic struct triple {
  long parts[3];
} triple;

static void *count(void *unused) {
  for (int i = 0; i < 1000; i++) byte += 2, wide += (__int128)1 << 64;
  return unused;
}

__attribute__((noinline)) static void overrun(size_t size) {
  char small[8], *volatile at = small;
  memset(at, 'x', size);
  __asm__ volatile("" : : "r"(at) : "memory");
}

int main(int argc, char **argv) {
  char text[32];
  int number;
  struct stat status;
  if (argc > 1) overrun(atoi(argv[1]));

  pthread_t thread;
  pthread_create(&thread, NULL, count, NULL);
  count(NULL);
  pthread_join(thread, NULL);
  triple = (struct triple){{1, 2, 3}};
  struct triple old = {{0}};
  int swapped = atomic_compare_exchange_strong(&triple, &old, old);
  printf("%d %d %d %ld\n", (unsigned char)byte, (int)(wide / ((__int128)argc << 64)), swapped,
         old.parts[2]);

  if (!setjmp(escape)) longjmp(escape, 1);
  snprintf(text, sizeof text, "%.2Lf", argc / 3.0L * 100);
  sscanf(text, "%d", &number);
  int failed = stat("/no such file", &status) && errno == ENOENT;
  int relocked = pthread_mutex_lock(&mutex) || pthread_mutex_lock(&mutex);
  printf("%s %d %d %d %d %d\n", text, number, failed, relocked, !!isdigit(text[0]),
         __builtin_popcountl(number));
  for (int c; (c = getc_unlocked(stdin)) != EOF;) putc_unlocked(toupper(c), stdout);
  return !feof_unlocked(stdin);
}
