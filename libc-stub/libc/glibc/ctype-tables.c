/* The tables through which objects compiled with glibc's <ctype.h> classify and map bytes. */
#include "internal.h"
#include <ctype.h>

const unsigned short **__ctype_b_loc(void) {
  static const unsigned short *classes = __ctype_classes + 128;
  return &classes;
}

/* Racing threads store the same values. */
static const int **case_table(const int **start, int table[384], int (*map)(int)) {
  if (!__atomic_load_n(start, __ATOMIC_ACQUIRE)) {
    for (int c = -128; c < 256; c++) table[c + 128] = c < -1 ? c + 256 : map(c);
    __atomic_store_n(start, table + 128, __ATOMIC_RELEASE);
  }
  return start;
}

const int **__ctype_tolower_loc(void) {
  static int table[384];
  static const int *start;
  return case_table(&start, table, tolower);
}

const int **__ctype_toupper_loc(void) {
  static int table[384];
  static const int *start;
  return case_table(&start, table, toupper);
}
