// with: parts/inline-definitions.c
// flags: -w
/* Names, inline functions, and attributes that settle after a symbol has been used. */
#include "check.h"

typedef int T;
struct tag {
  int outer;
};
int tentative, tentative, sized[];
int sized[3];
void missing(void);

static int names(T T) {
  struct tag;
  struct holder {
    struct tag *p;
  } h;
  struct tag {
    char inner;
  } t = {T};
  h.p = &t;
  return h.p->inner - T;
}

inline int shared(void) { return 1; }
inline int made_external(void) { return 2; }
extern inline __attribute__((gnu_inline)) int only_inline(void) { return 3; }
extern inline __attribute__((gnu_inline, always_inline)) int never_emitted(void) { return 4; }
static inline void unused(void) { missing(); }
static inline int through_data(void) { return 5; }
static int (*const table[])(void) = {through_data};
int from_other_file(void);

int absent(void);
static int has_absent(void) { return absent != 0; }
int absent(void) __attribute__((weak));
int target(void) { return 6; }
int alias(void) __attribute__((alias("target")));
#ifdef __APPLE__
int renamed(void) __asm__("_target");
#else
int renamed(void) __asm__("target");
#endif
static int reference(void) __attribute__((weakref("nowhere")));
#pragma weak by_pragma = target
int by_pragma(void);

static int counter(void) {
  static int n = 10;
  {
    static int n = 20;
    n++;
  }
  return n++;
}

int main(void) {
  int tentative = 1;
  {
    extern int tentative;
    CHECK(tentative == 0);
  }
  CHECK(sizeof sized == 12 && names(1) == 0);
T:
  for (T T = 0; T < 1; T++) CHECK(T == 0);
  if (sizeof(enum {T = 9}) && T != 9) return 1;
  T again = (T)1;
  CHECK(shared() + only_inline() + never_emitted() + table[0]() == 13 && from_other_file() == 2);
  CHECK(!has_absent() && alias() + renamed() + by_pragma() == 18 && !reference);
  CHECK(counter() == 10 && counter() == 11);
  if (0) unused();
  return 0 && (missing(), 1);
}

extern int made_external(void);
