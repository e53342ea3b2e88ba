/* Variables of every kind, for a debugger to print. */
#include <stdarg.h>

enum colour { RED, GREEN = 5, BLUE = -2 };
enum { UNUSED_TYPE = 77 };
typedef struct point {
  int x, y;
} point;
struct flags {
  unsigned ready : 1;
  int level : 5;
  unsigned : 3;
  unsigned long long wide : 40;
};
struct node {
  struct node *next;
  const point corners[2];
  union {
    int whole;
    unsigned char bytes[4];
  };
  int (*visit)(struct node *, ...);
  struct hidden *opaque;
  short tail[];
};
struct large {
  long cells[12];
};
typedef int lanes __attribute__((vector_size(16)));

int matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
static volatile unsigned short hidden_count = 9;
struct node head = {0, {{1, 2}, {3, 4}}, {0x01020304}};

void stop(void) {}

double variable_lengths(int rows, int columns, int grid[rows][columns]) {
  double line[columns];
  long table[rows][columns];
  for (int i = 0; i < rows * columns; i++) {
    line[i % columns] = i + 0.5;
    table[i / columns][i % columns] = grid[i / columns][i % columns] * 10;
  }
  stop();
  return line[0] + table[0][0];
}

int old_style(small, real)
short small;
float real;
{
  return variable_lengths(2, 3, matrix) + small + real;
}

int by_value(struct large big, point at, enum colour shade, ...) {
  static int calls = 41;
  int shadowed = 1;
  calls++;
  {
    int shadowed = 2;
    stop();
    calls += shadowed;
  }
  stop();
  return old_style(3, 1.5) + big.cells[11] + at.x + shade + shadowed;
}

int main(void) {
  struct flags flags = {1, -7, 1ull << 35};
  struct large big = {{1, 2, 3, [11] = 12}};
  _Alignas(128) int aligned[3] = {7, 8, 9};
  _Bool truth = 1;
  signed char letter = 'q';
  float single = 0.25f;
  long double extended = 2.5;
  _Complex double complex = 1.0 + 2.0i;
  __int128 huge = (__int128)1 << 100;
  lanes vector = {1, 2, 3, 4};
  enum colour shade = BLUE;
  stop();
  by_value(big, (point){5, 6}, GREEN, UNUSED_TYPE);
  return aligned[0] + hidden_count + head.whole;
}
