// Switches of each shape, loops, jumps, and values that swap places around a back edge.
#include "check.h"
#include "digest.h"
#include <setjmp.h>

static int dense(int x) {
  int result = 0;
  switch (x) {
  case -2: result += 100; // fall through
  case -1: return result + 1;
  case 0:
  case 1: result = 5; break;
  default: result = -1; // fall through
  case 3: result += 10; break;
  case 4: return 44;
  case 5: result = 55; // fall through
  case 7: result++; break;
  case 8 ... 11: return x * x;
  }
  return result;
}

static int sparse(unsigned long x) {
  switch (x) {
  case 0: return 1;
  case 100: return 2;
  case 101: return 3;
  case 102: return 4;
  case 103: return 5;
  case 104: return 6;
  case 5000: return 7;
  case 0x7fffffff: return 8;
  case 0x80000000: return 9;
  case 0x100000064: return 10;
  case 1UL << 63: return 11;
  case -3UL ... - 1UL: return 12;
  }
  return 0;
}

static int classify(unsigned char c) {
  switch (c) {
  case ' ':
  case '\t':
  case '\n':
  case '\r': return 1;
  case 'a' ... 'z':
  case '_': return 2;
  case 250 ... 255: return 3;
  default: return 0;
  }
}

static void duff(short *to, const short *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++; // fall through
    case 3: *to++ = *from++;    // fall through
    case 2: *to++ = *from++;    // fall through
    case 1: *to++ = *from++;
    } while (--rounds > 0);
  }
}

// A loop with two ways in.
static int irreducible(int n) {
  int sum = 0;
  if (n & 1) goto odd;
even:
  sum += n * 3;
  if (--n <= 0) return sum;
odd:
  sum ^= n;
  if (--n > 0) goto even;
  return -sum;
}

static void rotate(int rounds) {
  unsigned long a = 1, b = 2, c = 3, last = 0;
  double x = 1, y = 2;
  for (int i = 0; i < rounds; i++) {
    unsigned long t = a;
    double u = x;
    last = c, a = b, b = c, c = t, x = y, y = u;
    if (i % 3 == 1) continue;
    if (i == 9) break;
    c += i;
  }
  mix(a), mix(b), mix(c), mix(last), mix(x * 10 + y);
}

static long interpret(const unsigned char *code) {
  static const void *const handlers[] = {&&halt, &&push, &&add, &&copy, &&loop};
  long stack[8], *top = stack, count = 20;
  goto *handlers[*code++];
push:
  *top++ = *code++;
  goto *handlers[*code++];
add:
  top--, top[-1] += *top;
  goto *handlers[*code++];
copy:
  *top = top[-1], top++;
  goto *handlers[*code++];
loop:
  code += --count ? -*code : 1;
  goto *handlers[*code++];
halt:
  return top[-1];
}

static jmp_buf escape;

static void dive(int depth) {
  volatile char padding[100];
  padding[0] = depth;
  if (depth == 0) longjmp(escape, 7);
  if (depth > 0) dive(depth - 1);
  padding[1] = padding[0];
}

static int recover(int unchanged) {
  volatile int attempts = 0;
  if (setjmp(escape) == 7) attempts += 10;
  if (++attempts < 30) dive(attempts);
  return attempts + unchanged;
}

static int trace;
static int step(int id, int value) { return trace = trace * 10 + id, value; }
static void leave(int *id) { step(*id, 0); }

static int scopes(int how) {
  trace = 0;
  __attribute__((cleanup(leave))) int outer = 1;
  for (int i = 0; i < 2; i++) {
    __attribute__((cleanup(leave))) int inner = 2 + i;
    if (how == 0) continue;
    if (how == 1) break;
    if (how == 2) goto out;
    return trace;
  }
out:
  return step(9, 5);
}

void never_defined(void);

int main(void) {
  for (int x = -5; x < 15; x++) mix(dense(x));
  mix(dense(-0x7fffffff - 1)), mix(dense(0x7fffffff));
  report("dense");
  static const unsigned long probes[] = {0, 102, 5000, 0x80000000, 0x100000066, 1UL << 63};
  for (int i = 0; i < COUNT(probes); i++)
    for (long near = -4; near <= 4; near++) mix(sparse(probes[i] + near));
  for (int c = 0; c < 300; c++) mix(classify(c));
  report("sparse");
  for (int n = 1; n < 12; n++) {
    short from[12] = {9, 8, 7, 6, 5, 4, 3, 2, 1, -1, -2}, to[12] = {0};
    duff(to, from, n);
    CHECK(to[n - 1] == from[n - 1] && to[n] == 0);
    mix(irreducible(n)), rotate(n);
  }
  report("loops");

  CHECK(interpret((unsigned char[]){1, 3, 3, 2, 1, 1, 2, 4, 6, 0}) == (4L << 20) - 1);
  CHECK(recover(1000) == 1034);
  for (int bits = 0; bits < 16; bits++) {
    trace = 0;
    mix((step(1, bits & 1) && step(2, bits & 2)) ||
        (step(3, bits & 4) ? step(4, bits & 8) : !step(5, bits & 8)));
    mix(trace);
  }
  for (int how = 0; how < 4; how++) mix(scopes(how)), mix(trace);
  report("order");
  if (sizeof(int) == 3) never_defined();
}
