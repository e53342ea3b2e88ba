// flags: -w
/* Each initialiser is tried on a static object and on a local, which take different paths. */
#include "check.h"

int memcmp(const void *, const void *, unsigned long);

#define BOTH(declaration, ...)                                                                     \
  do {                                                                                             \
    {                                                                                              \
      static declaration;                                                                          \
      CHECK(__VA_ARGS__);                                                                          \
    }                                                                                              \
    {                                                                                              \
      declaration;                                                                                 \
      CHECK(__VA_ARGS__);                                                                          \
    }                                                                                              \
  } while (0)
#define AS(...) __VA_ARGS__

struct pair {
  int a, b;
};
struct nest {
  struct pair p[2];
  char name[4];
  int last;
};
struct bits {
  unsigned a : 3, : 2, b : 9;
  int c : 5;
  long d : 40;
};
struct anon {
  int x;
  union {
    int i;
    struct {
      short lo, hi;
    };
  };
  int y;
};
union mixed {
  char c;
  long l;
  struct pair p;
};
struct empty {};
struct flexible {
  int n;
  short tail[];
};

static int calls;
static int next(void) { return ++calls; }
static struct pair make(int n) { return (struct pair){n, -n}; }

static void elision(void) {
  BOTH(AS(struct nest v = {1, 2, 3, 4, "abc", 5}),
       v.p[1].b == 4 && v.name[2] == 'c' && v.last == 5);
  BOTH(AS(int v[][2] = {1, 2, {3}, 4}), sizeof v == 24 && v[1][1] == 0 && v[2][0] == 4);
  BOTH(AS(struct anon v = {1, 2, 3}), v.i == 2 && v.y == 3);
  BOTH(AS(struct bits v = {9, 300, -3, -1}), v.a == 1 && v.b == 300 && v.c == -3 && v.d == -1);
  BOTH(AS(struct {
         struct empty e;
         int a;
       } v = {{}, 7}),
       v.a == 7);
  BOTH(AS(int v = {3}), v == 3);
  /* A struct value fills the first subobject of its type, at whatever depth. */
  struct pair p = {8, 9};
  struct nest n[] = {p, make(2), "x", 1, 3, 4, p};
  CHECK(sizeof n / sizeof *n == 2 && n[0].p[1].b == -2 && n[0].last == 1 && n[1].p[1].a == 8);
  struct {
    struct nest n;
    struct pair q;
  } whole = {n[0], p};
  CHECK(whole.n.last == 1 && whole.q.b == 9);
}

static void tables(void) {
  BOTH(AS(short v[] =
              {
                  1,
                  0x8000,
                  70000,
                  0x1e,
                  [1] = 2,
                  3,
                  4,
                  5,
              }),
       sizeof v == 10 && v[3] == 4);
  BOTH(AS(unsigned char v[3] = {0xff, 256, 0x1u, 9}), v[0] == 255 && v[1] == 0 && v[2] == 1);
  BOTH(AS(_Bool v[] = {2, 0x10, 0}), v[0] + v[1] == 2);
}

static void designators(void) {
  BOTH(AS(int v[] = {[4] = 1, 2, [1] = 3, 4}), sizeof v == 24 && v[5] == 2 && v[2] == 4 && !v[3]);
  BOTH(AS(struct nest v = {.p[0].b = 1, 2, 3, "a", 4}), v.p[1].a == 2 && v.last == 4);
  BOTH(AS(struct anon v = {.lo = 1, 2, 3}), v.hi == 2 && v.y == 3);
  BOTH(AS(struct nest v = {.p = {{1, 2}, {3, 4}}, .p[1] = {5}}), v.p[0].b == 2 && v.p[1].b == 0);
  BOTH(AS(struct nest v = {.name = "abc", .name[1] = 'x'}), !memcmp(v.name, "axc", 4));
  BOTH(AS(struct nest v = {.name[2] = 'x', .name = "a"}), !memcmp(v.name, "a\0\0", 4));
  BOTH(AS(union mixed v = {.l = -1, .p.b = 1}), v.p.a == 0 && v.p.b == 1);
  BOTH(AS(union mixed v = {.p.a = 1, .p.b = 2}), v.p.a == 1 && v.p.b == 2);
  BOTH(AS(struct bits v = {.b = 511, .a = 7, .b = 1}), v.a == 7 && v.b == 1);
  BOTH(AS(struct pair v = {b : 1, a : 2}), v.a == 2 && v.b == 1);
  BOTH(AS(const char *v[3] = {"a", "b", [0] = 0}), !v[0] && *v[1] == 'b');
}

static void ranges(void) {
  BOTH(AS(int v[] = {[1 ... 3] = 7, 8, [2] = 9}),
       sizeof v == 20 && v[1] == 7 && v[2] == 9 && v[4] == 8);
  BOTH(AS(int v[3][3] = {[0 ... 1][1 ... 2] = 5}),
       v[0][1] == 5 && v[1][2] == 5 && !v[1][0] && !v[2][2]);
  BOTH(AS(const char *v[40] = {[0 ... 39] = "r"}), *v[0] == 'r' && *v[39] == 'r');
  BOTH(AS(struct pair v[2] = {[0].a = 1, [0 ... 1].b = 2}), v[0].a == 1 && v[0].b == 2 && !v[1].a);
  BOTH(AS(struct bits v[2] = {[0].a = 1, [0 ... 1].c = -2}),
       v[0].a == 1 && v[0].c == -2 && !v[1].a);
  int once[3] = {[0 ... 2] = next()};
  CHECK(calls == 1 && once[0] == 1 && once[2] == 1);
}

static void strings(void) {
  BOTH(AS(char v[] = {"ab"}), sizeof v == 3);
  BOTH(AS(char v[2] = "ab"), v[1] == 'b');
  BOTH(AS(unsigned char v[9] = ("a"
                                "b")),
       v[1] == 'b' && !v[8]);
  BOTH(AS(char v[][3] = {"ab", "cd"}), sizeof v == 6 && v[1][1] == 'd');
  BOTH(AS(unsigned short v[] = u"\U0001F600é"), sizeof v == 8 && v[0] == 0xd83d && v[2] == 0xe9);
  BOTH(AS(unsigned v[] = "a"
                         U"\xffffffff"),
       v[0] == 'a' && v[1] == -1u);
  BOTH(AS(char v[] = "\1234\x41\u00e9"), !memcmp(v, "S4A\303\251", 6));
}

static int table[4] = {10, 20, 30, 40};
static struct nest nest;
static const int limit = 3;
static const struct pair origin = {1, 2};
static struct flexible flexible = {2, {5, 6}};
static int after_flexible = -1;
static int *const addresses[] = {
    table + 1,     &table[3] - 1, &nest.p[1].b,     (int *)((char *)table + 4),
    1 ? table : 0, &(int){6},     (int[]){7, 8} + 1};
static long numbers[] = {
    &table[3] - table, (long)&((struct nest *)0)->last, limit * 2, origin.b, "xyz"[1], !table,
    &nest != 0};
static struct pair copy = (struct pair){3, 4};

static void constants(void) {
  CHECK(*addresses[0] == 20 && *addresses[1] == 30 && addresses[2] == &nest.p[1].b);
  CHECK(*addresses[3] == 20 && *addresses[4] == 10 && *addresses[5] == 6 && *addresses[6] == 8);
  CHECK(!memcmp(numbers, (long[]){3, 20, 6, 2, 'y', 0, 1}, sizeof numbers));
  CHECK(flexible.tail[1] == 6 && after_flexible == -1 && copy.b == 4);
  for (int round = 0; round < 2; round++) {
    int many[20] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17};
    CHECK(many[16]++ == 17 && many[19]++ == 0);
  }
}

int main(void) {
  elision();
  tables();
  designators();
  ranges();
  strings();
  constants();
}
