// More live values and arguments than there are registers, across calls of every kind.
// flags: -ffp-contract=off
#include "check.h"
#include "digest.h"
#include <stdarg.h>

#define OPAQUE __attribute__((noinline))
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define FORTY(X) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4) EIGHT(X, 5)

OPAQUE static unsigned long scramble(unsigned long x) { return x * 0x2545f4914f6cdd1d ^ x >> 17; }

static void live_across_calls(unsigned long seed) {
#define DEFINE(n)                                                                                  \
  unsigned long i##n = seed = scramble(seed + n);                                                  \
  double d##n = seed % 1000;
#define UPDATE(n) i##n += seed / (i##n % 97 + 1) << (seed & 7), d##n += i##n % 5, seed ^= i##n;
#define USE(n) mix(i##n), mix(d##n);
  FORTY(DEFINE)
  for (int round = 0; round < 5; round++) {
    FORTY(UPDATE)
    if (round & 1) seed = scramble(seed);
  }
  FORTY(USE)
}

OPAQUE static double many(signed char a, double b, unsigned short c, float d, long e, int f,
                          double g, unsigned h, float i, long j, double k, short l, double m,
                          _Bool n, float o, unsigned char p, double q, int r, float s,
                          long double t) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8. * h + 9 * i + 10 * j + 11 * k +
         12 * l + 13 * m + 14 * n + 15 * o + 16 * p + 17 * q + 18 * r + 19 * s + 20 * t;
}

// The arguments of the tail call are a permutation of the parameters.
OPAQUE static long shuffle(int depth, long a, long b, long c, long d, long e, long f, long g,
                           long h, long i) {
  if (depth == 0) return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i;
  return shuffle(depth - 1, b, a, i, c, d, h + depth, e, f, g);
}

struct pair {
  float x, y;
};
struct mixed {
  int tag;
  double value;
};
struct odd {
  unsigned char bytes[7];
};
struct large {
  long words[9];
};

OPAQUE static struct pair swap(struct pair p) { return (struct pair){p.y, p.x}; }
OPAQUE static struct mixed scale(struct mixed m, struct odd o) {
  return (struct mixed){m.tag + o.bytes[6], m.value * o.bytes[0]};
}

OPAQUE static struct large reverse(struct large in) {
  struct large out;
  for (int i = 0; i < 9; i++) out.words[i] = in.words[8 - i], in.words[8 - i] = 0;
  return out;
}

static double sum_list(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++) {
    sum *= 2;
    switch (*kinds) {
    case 'i': sum += va_arg(list, int); break;
    case 'd': sum += va_arg(list, double); break;
    case 'L': sum += va_arg(list, long double); break;
    case 'q': sum += va_arg(list, __int128) >> 64; break;
    case 'p': sum += va_arg(list, struct pair).y; break;
    case 'm': sum += va_arg(list, struct mixed).value; break;
    case 'l': sum += va_arg(list, struct large).words[8]; break;
    }
  }
  return sum;
}

static double sum(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double first = sum_list(kinds, list);
  CHECK(first == sum_list(kinds, copy));
  va_end(copy);
  va_end(list);
  return first;
}

static int is_odd(unsigned n);
static int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
static int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }
static int (*parity_test(int wanted))(unsigned) { return wanted ? is_odd : is_even; }

int main(void) {
  live_across_calls(1);
  report("live");
  mix(many(-1, 2, 65535, 4, -5, 6, 7, -8, 9, 10,
           many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20), -12, 13, 0,
           15, 200, 17, -18, scramble(0), 20));
  for (int depth = 0; depth < 12; depth++) mix(shuffle(depth, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  report("arguments");

  struct pair p = {1.5f, 2.5f};
  struct mixed m = {1, 0.5};
  struct large big = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  p = swap(swap(swap(p)));
  m = scale(scale(m, (struct odd){{2, [6] = 10}}), (struct odd){{3, [6] = 200}});
  CHECK(p.x == 2.5f && p.y == 1.5f && m.tag == 211 && m.value == 3);
  CHECK(reverse(big).words[0] == 9 && big.words[8] == 9);
  big = reverse(big);
  CHECK(big.words[0] == 9 && big.words[8] == 1 && reverse(reverse(big)).words[3] == 6);

  __int128 wide = (__int128)6 << 64;
  mix(sum("idLqpml", 1, 2.0f, 3.0L, wide, p, m, big));
  mix(sum("iiiiqimimiiL", 1, 2, 3, 4, wide, 5, m, 6, m, 7, 8, 9.0L));
  mix(sum("dddddddpdmdd", 1., 2., 3., 4., 5., 6., 7., p, 8., m, 9., 10.));
  report("variadic");
  CHECK(parity_test(1)(1001) && (**parity_test)(0)(1000));
}
