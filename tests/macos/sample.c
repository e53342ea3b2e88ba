/* A little of everything that needs a relocation, a special section or a rule of Darwin's ABI. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int tentative, table[4] = {1, 2, 3, 4};
static char zeros[70000];
static const char *const names[] = {"zero", "one", &"two"[1]};
static int *inner = &table[2];
static size_t (*const imported)(const char *) = strlen;
_Thread_local int counter = 5;
static _Thread_local long blank[3];
__attribute__((section("__DATA,__numbers"), used)) static int first = 10, second = 20;
extern int numbers_start __asm__("section$start$__DATA$__numbers"), numbers_end
    __asm__("section$end$__DATA$__numbers");
int renamed(void) __asm__("no_underscore");

int renamed(void) { return 7; }
__attribute__((weak)) int replaceable(void) { return 8; }
__attribute__((constructor(200))) static void later(void) { tentative *= 3; }
__attribute__((constructor(101))) static void sooner(void) { tentative += 2; }
__attribute__((destructor)) static void last(void) { puts("end"); }

__attribute__((noinline)) static int choose(int n) {
  switch (n) {
  case 0: return table[1];
  case 1: return renamed();
  case 2: return replaceable();
  case 3: return *inner++;
  case 4: return zeros[n]++;
  case 5: return tentative;
  default: return -1;
  }
}

__attribute__((noinline)) double packed(long a, long b, long c, long d, long e, long f, long g,
                                        long h, char i, short j, int k, ...) {
  va_list list;
  va_start(list, k);
  double sum = a + b + c + d + e + f + g + h + i + j + k + va_arg(list, int);
  sum += va_arg(list, double);
  va_end(list);
  return sum;
}

static void *count(void *result) {
  *(long *)result = ++counter + blank[2]++;
  return NULL;
}

int main(int argc, char **argv) {
  long own, other;
  pthread_t thread;
  count(&own), count(&own);
  pthread_create(&thread, NULL, count, &other);
  pthread_join(thread, NULL);
  for (int n = 0; n < 6 + argc; n++) printf("%d ", choose(n));
  zeros[69999] = 1, table[3] = 0x1234;
  printf("%s %zu %ld %ld\n", names[argc + 1], imported(names[0]), own, other);
  fprintf(stdout, "%.3Lf %d %x\n",
          (long double)packed(1, 2, 3, 4, 5, 6, 7, 8, -9, 300, 11, 1000, argc * 0.123),
          (int)(&numbers_end - &numbers_start), table[argc + 2]);
  return 0;
}
