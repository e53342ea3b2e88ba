#include <stdarg.h>
#include <string.h>

int takes_none(void) { return 3; }
void gives_none(void) {}
int gives_one(int *seen) { return ++*seen; }
size_t length_of(const char *text) { return strlen(text); }
int first_two(int a, int b) { return a + b; }

int sum_of(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = 0;
  while (count--) sum += va_arg(list, int);
  return sum;
}
