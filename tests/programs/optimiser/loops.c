// Loops at the edge of what may be rewritten: counters that wrap, limits that are never reached,
// arrays that overlap, and accesses that must stay under their condition.
#include "check.h"
#include <stddef.h>

#define APART __attribute__((noinline))

APART static int find(const long *cells, size_t limit, long wanted) {
  for (size_t i = 0; i < limit; i++)
    if (cells[3 * i] == wanted) return 1;
  return 0;
}

APART static int sum_from(const int *cells, size_t i, size_t limit) {
  int sum = 0;
  do sum += cells[3 * i + 3];
  while (++i < limit);
  return sum;
}

APART static int sum_wrapping(const int *cells, unsigned char from, unsigned char to) {
  int sum = 0;
  for (unsigned char i = from; i != to; i++) sum += cells[i];
  return sum;
}

APART static void copy(char *to, const char *from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i];
}

APART static void fill(short *to, int from, int last) {
  for (int i = from; i <= last; i++) to[i] = -1;
}

APART static int sum_if(const int *maybe, int divisor, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    if (maybe) sum += *maybe;
    if (divisor) sum += 100 / divisor;
  }
  return sum;
}

APART static void count_positive(int *total, const int *cells, int count) {
  for (int i = 0; i < count; i++)
    if (cells[i] > 0) ++*total;
}

int main(void) {
  static const long haystack[12] = {[9] = 5};
  CHECK(find(haystack, ((size_t)1 << 61) + 1, 5) && !find(haystack, 3, 5));

  int cells[256];
  for (int i = 0; i < 256; i++) cells[i] = i;
  CHECK(sum_from(cells, -1, 3) == 0 + 3 + 6 + 9 && sum_from(cells, 5, 2) == 18);
  CHECK(sum_wrapping(cells, 254, 2) == 254 + 255 + 0 + 1);

  char text[] = "abcdef";
  copy(text + 1, text, 4);
  CHECK(text[4] == 'a' && text[5] == 'f');

  short row[5] = {0};
  fill(row, 1, 3);
  fill(row, 4, 3);
  CHECK(row[0] == 0 && row[1] == -1 && row[3] == -1 && row[4] == 0);

  CHECK(sum_if(NULL, 0, 10) == 0 && sum_if(&cells[2], 50, 10) == 40);

  static const int read_only = 7, none_positive[3] = {0, -1, 0};
  count_positive((int *)&read_only, none_positive, 3);
  int shared[3] = {1, 0, 0};
  count_positive(&shared[2], shared, 3);
  CHECK(shared[2] == 2);
}
