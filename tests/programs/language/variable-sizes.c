/* Types whose size is computed at run time: each size once, where its declarator stands. */
#include "check.h"

static int evaluations;
static int counted(int n) { return evaluations++, n; }

static long corner(int rows, int columns, int grid[rows][columns], int after[counted(1)]) {
  columns = 0;
  return sizeof *grid * 1000 + grid[rows - 1][1] + (grid + 2 - grid) * 100 + !after;
}

static void arrays(int n) {
  typedef int row[counted(n)];
  n = 100;
  row a, b[2];
  CHECK(evaluations == 1 && sizeof a == 12 && sizeof b == 24);
  row *p = b;
  (*++p)[1] = 7;
  CHECK(b[1][1] == 7 && corner(2, 3, b, a) == 12207 && evaluations == 2);
  CHECK(sizeof(char[counted(5)][2]) == 10 && evaluations == 3);
  CHECK(sizeof(char(*)[n++]) == 8 && _Alignof(short[n]) == 2);
  CHECK(sizeof *p-- == 12 && p == b);
  __typeof__(b) same;
  CHECK(sizeof same == 24 && (char *)((char(*)[counted(4)])a + 1) == (char *)a + 4);
}

static void records(int n) {
  struct packet {
    char kind;
    short data[n];
    unsigned flag : 1, more : 3;
    long end;
  };
  union either {
    char bytes[n * 3];
    int word;
  };
  n = 0;
  struct packet a, list[2], *p = list;
  CHECK(sizeof a == 24 && sizeof list == 48 && sizeof(union either) == 12);
  CHECK(__builtin_offsetof(struct packet, end) == 16 && sizeof a.data == 6);
  a.kind = 1, a.data[2] = 2, a.flag = 1, a.more = 5, a.end = -1;
  *++p = a;
  CHECK(list[1].kind == 1 && p->data[2] == 2 && p->more == 5 && list[1].end == -1);
}

/* The variable is far larger than the frame, which holds only its address. */
static int large_record(int n) {
  struct {
    int values[n], last;
  } big;
  for (int i = 0; i < n; i++) big.values[i] = i;
  big.last = 1;
  return big.values[n - 1] + big.last;
}

int main(void) {
  CHECK(large_record(1000) == 1000);
  arrays(3);
  records(3);
  char *first = 0;
  for (int round = 0; round < 3; round++) {
    char block[evaluations * 100];
    CHECK(!first || first == block);
    first = block;
  }
}
