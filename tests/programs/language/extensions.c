// flags: -w
/* GNU C that the checker rewrites into plainer terms. */
#include "check.h"

static int trail;
static int mark(int digit) { return trail = trail * 10 + digit, digit; }
static void mark_at(int *digit) { mark(*digit); }

typedef union __attribute__((transparent_union)) {
  int *i;
  const char *c;
} any_pointer;
static int is_null(any_pointer p) { return !p.c; }
union number {
  int i;
  double d;
};
typedef unsigned half __attribute__((mode(HI)));

#pragma pack(push, outer, 2)
struct two {
  char c;
  long l;
};
#pragma pack(push, 1)
struct one {
  char c;
  long l;
};
#pragma pack(pop, outer)
struct natural {
  char c;
  long l;
};
_Static_assert(sizeof(struct two) == 10 && sizeof(struct one) == 9 && sizeof(struct natural) == 16,
               "");

#define FIND(x)                                                                                    \
  ({                                                                                               \
    __label__ done;                                                                                \
    int r = 0;                                                                                     \
    for (;; r++)                                                                                   \
      if (r == (x)) goto done;                                                                     \
  done:                                                                                            \
    r;                                                                                             \
  })

static int dispatch(int n) {
  static const int offsets[] = {&&zero - &&zero, &&one - &&zero};
  goto *(&&zero + offsets[n]);
zero:
  return 10;
one:
  return 11;
}

int main(void) {
  CHECK((mark(1) ?: mark(2)) == 1 && (mark(0) ?: mark(3)) == 3 && trail == 103);
  trail = 0;
  CHECK(({
          int a __attribute__((cleanup(mark_at))) = 4;
          a + mark(5);
        }) == 9 &&
        trail == 54);
  __auto_type small = (half)-1;
  CHECK(sizeof small == 2 && is_null(0) && !is_null(&trail) && !is_null("a"));
  CHECK(is_null((any_pointer){0}) && !((int (*)(const char *))is_null)("a"));
  CHECK(((union number)2.5).d == 2.5 && FIND(2) + FIND(3) == 5 && dispatch(1) == 11);
  switch (small) {
  case 1 ... 0xffff:
    if (0) {
    default: return 1;
    }
  }
  int array[2] = {0, 0}, *p = array;
  *p++ += mark(7);
  return array[0] == 7 && p == array + 1 ? 0 : 2;
}
