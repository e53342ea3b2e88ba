// Bit-fields, copies of every size, far offsets, large and dynamic frames, and aliasing.
#include "check.h"
#include "digest.h"
#include <string.h>

#define OPAQUE __attribute__((noinline))

OPAQUE static void mix_bytes(const void *start, size_t size) {
  for (const unsigned char *byte = start; size--; byte++) mix(*byte);
}

OPAQUE static void fill(void *start, size_t size, int seed) {
  for (unsigned char *byte = start; size--; byte++) *byte = seed = (seed * 77 + 13) & 0xffff;
}

#define FIELDS                                                                                     \
  {                                                                                                \
    int a : 3;                                                                                     \
    unsigned b : 13;                                                                               \
    _Bool c : 1;                                                                                   \
    long d : 47;                                                                                   \
    signed char e : 7;                                                                             \
    unsigned long f : 63;                                                                          \
    unsigned g : 32;                                                                               \
    short h;                                                                                       \
  }
struct plain FIELDS;
struct __attribute__((packed)) packed FIELDS;

#define EXERCISE(T)                                                                                \
  for (long value = -3; value < 1L << 60 && value > -(1L << 60); value = value * -5 + 1) {         \
    T s;                                                                                           \
    fill(&s, sizeof s, value & 0xfff);                                                             \
    mix(s.a = value), mix(s.b += s.a), mix(s.c = value), mix(s.d = value), mix(s.e--);             \
    mix(s.f ^= value), mix(++s.g), mix(s.h -= s.b), mix(s.b - 9000 < 0), mix(s.d >>= 2);           \
    mix(s.a), mix(s.b), mix(s.c), mix(s.d), mix(s.e), mix(s.f), mix(s.g), mix(sizeof s);           \
  }                                                                                                \
  report(#T)

#define COPY(size)                                                                                 \
  {                                                                                                \
    struct {                                                                                       \
      char before;                                                                                 \
      struct block {                                                                               \
        char bytes[size];                                                                          \
      } middle;                                                                                    \
      char after;                                                                                  \
    } a, b;                                                                                        \
    fill(&a, sizeof a, size), fill(&b, sizeof b, 1);                                               \
    a.middle = b.middle, mix_bytes(&a, sizeof a);                                                  \
    a.middle = (struct block){{7}}, mix_bytes(&a, sizeof a);                                       \
    memset(&a.middle, 0xa5, size), memmove(&b.middle, &b, size), mix_bytes(&b, sizeof b);          \
    mix(memcmp(&a.middle, &b.middle, size) > 0), memcpy(&b, &a, size), mix_bytes(&b, sizeof b);    \
  }

static void copies(void) {
  COPY(1) COPY(2) COPY(3) COPY(4) COPY(7) COPY(8) COPY(9) COPY(15) COPY(16) COPY(17) COPY(31);
  COPY(32) COPY(33) COPY(63) COPY(64) COPY(65) COPY(127) COPY(129) COPY(257) COPY(5000);
  report("copies");
}

static struct far {
  int first;
  char gap1[2040];
  short near;
  char gap2[30000];
  double middle;
  char gap3[300000];
  long last;
} distant;

OPAQUE static long touch(struct far *f, int extra) {
  f->first += 1, f->near -= 2, f->middle += 0.5, f->last += extra;
  return f->first + f->near + (long)(f->middle * 10) + f->last;
}

OPAQUE static long large_frame(long a, long b, long c, long d, long e, long f, long g, long h,
                               long i) {
  struct far local = {.last = a + b + c + d + e + f + g};
  _Alignas(256) char aligned[3] = {1, 2, 3};
  CHECK((size_t)aligned % 256 == 0);
  return touch(&local, aligned[2]) + h * i;
}

OPAQUE static long trace_of(int n, int m, long grid[n][m]) {
  long sum = sizeof *grid;
  for (long(*row)[m] = grid; row < grid + n; row++) sum += (*row)[(row - grid) % m];
  return sum;
}

static void dynamic_frames(void) {
  // Without release at the end of each round, this would need 2 GB of stack.
  for (int round = 0; round < 20000; round++) {
    volatile char big[100000 + round % 3];
    big[round] = 1;
    if (big[round] && round % 2) continue;
  }
  struct link {
    struct link *next;
    int value;
  } *list = 0;
  for (int n = 1; n < 9; n++) {
    struct link *node = __builtin_alloca(sizeof *node + n);
    *node = (struct link){list, n}, list = node;
  }
  for (; list; list = list->next) {
    int n = list->value;
    long grid[n][n + 2];
    for (int i = 0; i < n * (n + 2); i++) grid[i / (n + 2)][i % (n + 2)] = i * i;
    mix(trace_of(n, n + 2, grid) + large_frame(1, 2, 3, 4, 5, 6, 7, n, sizeof grid));
  }
  report("frames");
}

static int global, *escaped;
OPAQUE static void bump(void) { ++*escaped; }
OPAQUE static int through_pointers(int *a, unsigned *b, char *bytes) {
  return *a = 1, *b += 1, bytes[1] = 1, *a + global;
}

OPAQUE static void shift_up(int *to, const int *from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i] + *from;
}

static void aliasing(void) {
  CHECK(through_pointers(&global, (unsigned *)&global, (char *)&global) == 516);
  int local = 1, row[40] = {1};
  escaped = &local;
  for (int i = 0; i < 3; i++) local *= 2, bump();
  shift_up(row + 1, row, 39);
  CHECK(local == 15 && row[39] == 40);
  union {
    float real;
    unsigned bits;
    unsigned char bytes[4];
  } pun = {1.0f};
  pun.bits += 1 << 23, pun.bytes[3] |= 0x80;
  CHECK(pun.real == -2);
}

static struct node {
  const char *name;
  struct node *next;
  int *slot;
} ring[3] = {[2] = {"last", ring, &global},
             [0] = {"first" + 1, &ring[1], &distant.first},
             {.next = ring + 2, .slot = (int[]){4, 5} + 1}};
static _Thread_local long per_thread[3] = {1, 2, 3}, zeroed;

int main(void) {
  EXERCISE(struct plain);
  EXERCISE(struct packed);
  copies();
  CHECK(touch(&distant, 100) == 104 && distant.last == 100 && distant.near == -2);
  dynamic_frames();
  aliasing();
  CHECK(!strcmp(ring->next->next->next->name, "irst") && *ring[1].slot == 5 && !ring[1].name);
  CHECK((zeroed += per_thread[2]++) == 3 && per_thread[2] == 4);
}
