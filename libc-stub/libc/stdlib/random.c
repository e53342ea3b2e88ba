/* Pseudo-random numbers.
 *
 * `random`, and with it `rand`, is BSD's additive generator x[n] = x[n - 31] + x[n - 3], seeded as
 * in glibc, so that a program gives the same numbers with either library. */
#include "internal.h"
#include <stdlib.h>

/* By the size of the state: the long and the short lag. The smallest is a congruential generator.
 */
static const u8 long_lags[] = {1, 7, 15, 31, 63}, short_lags[] = {0, 3, 1, 3, 1};
enum { KINDS = COUNT(long_lags), DEFAULT_KIND = 3 };

/* A state array starts with `position` * KINDS + `kind`; the recent numbers follow. */
static u32 default_state[32], *state;
static unsigned kind, position;
static int state_lock;

static u32 next(void) {
  u32 *recent = state + 1;
  if (!kind) return *recent = (*recent * 1103515245 + 12345) & RAND_MAX;
  unsigned size = long_lags[kind], ahead = position + short_lags[kind];
  u32 sum = recent[ahead < size ? ahead : ahead - size] += recent[position];
  if (++position == size) position = 0;
  return sum >> 1;
}

static void seed(unsigned value) {
  if (!state) state = default_state, kind = DEFAULT_KIND;
  long word = value ? (int)value : 1;
  for (unsigned i = 1; i <= long_lags[kind]; i++) {
    state[i] = word;
    word = 16807 * word % RAND_MAX;
    if (word < 0) word += RAND_MAX;
  }
  position = 0;
  for (unsigned i = 0; kind && i < 10U * long_lags[kind]; i++) next();
}

static void enter(void) {
  lock(&state_lock);
  if (unlikely(!state)) seed(1);
}

int rand(void) {
  enter();
  int value = next();
  unlock(&state_lock);
  return value;
}

void srand(unsigned value) {
  lock(&state_lock);
  seed(value);
  unlock(&state_lock);
}

long random(void) {
  enter();
  long value = next();
  unlock(&state_lock);
  return value;
}
ALIAS(srandom, srand);

static char *switch_state(char *array) {
  u32 *old = state;
  old[0] = position * KINDS + kind;
  state = (u32 *)array;
  return (char *)old;
}

char *initstate(unsigned value, char *array, size_t size) {
  if (size < 8) return fail_null(EINVAL);
  enter();
  char *old = switch_state(array);
  kind = size < 32 ? 0 : size < 64 ? 1 : size < 128 ? 2 : size < 256 ? 3 : 4;
  seed(value);
  unlock(&state_lock);
  return old;
}

char *setstate(char *array) {
  enter();
  char *old = switch_state(array);
  kind = state[0] % KINDS;
  position = state[0] / KINDS % long_lags[kind];
  unlock(&state_lock);
  return old;
}

int rand_r(unsigned *value) {
  int result = 0;
  for (int i = 0; i < 3; i++) {
    *value = *value * 1103515245 + 12345;
    result = result << 10 ^ (*value >> 16 & (i ? 0x3ff : 0x7ff));
  }
  return result;
}

/* POSIX's 48-bit generator: three words of state, three of multiplier, and the addend. */
#define STANDARD_48 0xe66d, 0xdeec, 0x5, 0xb
static u16 rand48[7] = {0, 0, 0, STANDARD_48};

static u64 join_48(const u16 words[3]) {
  return words[0] | (u64)words[1] << 16 | (u64)words[2] << 32;
}

static u64 next_48(u16 words[3]) {
  u64 value = join_48(words) * join_48(rand48 + 3) + rand48[6];
  words[0] = value, words[1] = value >> 16, words[2] = value >> 32;
  return join_48(words);
}

double erand48(u16 words[3]) { return next_48(words) * 0x1p-48; }
long nrand48(u16 words[3]) { return next_48(words) >> 17; }
long jrand48(u16 words[3]) { return (int)(next_48(words) >> 16); }
double drand48(void) { return erand48(rand48); }
long lrand48(void) { return nrand48(rand48); }
long mrand48(void) { return jrand48(rand48); }
void lcong48(u16 parameters[7]) { __builtin_memcpy(rand48, parameters, sizeof rand48); }
void srand48(long value) { lcong48((u16[]){0x330e, value, value >> 16, STANDARD_48}); }

u16 *seed48(u16 words[3]) {
  static u16 old[3];
  u16 fresh[] = {words[0], words[1], words[2], STANDARD_48};
  __builtin_memcpy(old, rand48, sizeof old);
  lcong48(fresh);
  return old;
}
