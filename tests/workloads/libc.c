/* The libc benchmark. With no argument it lists its cases, as GROUP/NAME; with one, it runs that.
 */
#define _GNU_SOURCE
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 4096 };
static volatile double sink;
static _Thread_local uint64_t state = 1;

static uint32_t next(void) {
  return (state = state * 6364136223846793005 + 1442695040888963407) >> 33;
}
#define REPEAT(count, ...)                                                                         \
  do {                                                                                             \
    double total = 0;                                                                              \
    for (long n = 0; n < (count); n++) {                                                           \
      int i = n % SAMPLES;                                                                         \
      total += (__VA_ARGS__);                                                                      \
    }                                                                                              \
    sink = total;                                                                                  \
  } while (0)

static void *churn(long rounds, int limit) {
  char *blocks[SAMPLES] = {0};
  for (long n = 0; n < rounds; n++) {
    char **slot = &blocks[next() % SAMPLES];
    free(*slot);
    *(*slot = malloc(1 + next() % limit)) = 1;
  }
  return NULL;
}

static void *small_blocks(void *unused) { return churn(6000000, 128); }
static void malloc_small(void) { small_blocks(NULL); }
static void malloc_mixed(void) { churn(1500000, 20000); }

static void malloc_threads(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, small_blocks, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}

static void malloc_lists(void) {
  for (int round = 0; round < 20; round++) {
    void **list = NULL, **node;
    for (int i = 0; i < 300000; i++) *(node = malloc(24)) = list, list = node;
    while ((node = list)) list = *node, free(node);
  }
}

static void malloc_realloc(void) {
  for (int round = 0; round < 3000; round++) {
    char *block = NULL;
    for (size_t size = 8, limit = 64 << round % 16; size < limit; size += size / 4)
      (block = realloc(block, size))[size - 1] = 1;
    free(block);
  }
}

static char *texts[SAMPLES], *copies[SAMPLES], scratch[1 << 17];
static size_t lengths[SAMPLES];

/* Long strings share their storage, so that they stay in the cache. */
static void make_texts(int longest) {
  for (int i = 0; i < SAMPLES; i++) {
    if (longest > 100 && i >= 16) {
      texts[i] = texts[i % 16], copies[i] = copies[i % 16], lengths[i] = lengths[i % 16];
      continue;
    }
    lengths[i] = 1 + next() % longest;
    texts[i] = (char *)calloc(lengths[i] + 16, 1) + next() % 8;
    for (size_t j = 0; j < lengths[i]; j++) texts[i][j] = 'a' + next() % 25;
    copies[i] = strdup(texts[i]);
  }
}

#define STRING_CASE(name, call)                                                                    \
  static void name##_short(void) {                                                                 \
    make_texts(48);                                                                                \
    REPEAT(15000000, (intptr_t)call);                                                              \
  }                                                                                                \
  static void name##_long(void) {                                                                  \
    make_texts(4000);                                                                              \
    REPEAT(2000000, (intptr_t)call);                                                               \
  }
STRING_CASE(strlen, strlen(texts[i]))
STRING_CASE(strchr, strchr(texts[i], 'z'))
STRING_CASE(strcmp, strcmp(texts[i], copies[i]))
STRING_CASE(strcpy, strcpy(scratch, texts[i]))
STRING_CASE(strstr, strstr(texts[i], "needle"))
STRING_CASE(memchr, memchr(texts[i], 'z', lengths[i]))
STRING_CASE(memcmp, memcmp(texts[i], copies[i], lengths[i]))
STRING_CASE(memcpy, memcpy(scratch + i % 64, texts[i], lengths[i]))
STRING_CASE(memset, memset(scratch + i % 64, i, lengths[i]))

static double reals[SAMPLES];

static void make_reals(double lowest, double highest) {
  for (int i = 0; i < SAMPLES; i++)
    reals[i] = lowest + (highest - lowest) * (next() + next() * 0x1p-31) * 0x1p-31;
}

static void make_numerals(const char *format, int decades) {
  make_reals(-decades, decades);
  for (int i = 0; i < SAMPLES; i++) asprintf(&texts[i], format, reals[i] = exp(reals[i] * M_LN10));
}

static void printf_integers(void) {
  REPEAT(1000000, snprintf(scratch, 100, "%d %8lx %u", (int)n, n * n, i));
}
static void printf_strings(void) {
  make_texts(20);
  REPEAT(1000000, snprintf(scratch, 100, "name: %s, %-12s%c", texts[i], copies[i], 'x'));
}
static void printf_fixed(void) {
  make_reals(0, 1000);
  REPEAT(500000, snprintf(scratch, 100, "%.2f", reals[i]));
}
static void printf_exact(void) {
  make_numerals("%g", 100);
  REPEAT(300000, snprintf(scratch, 100, "%.17g", reals[i]));
}
static void strtod_short(void) {
  make_numerals("%.3f", 4);
  REPEAT(2000000, strtod(texts[i], NULL));
}
static void strtod_exact(void) {
  make_numerals("%.17g", 20);
  REPEAT(1000000, strtod(texts[i], NULL));
}
static void strtod_extreme(void) {
  make_numerals("%.17g", 300);
  REPEAT(500000, strtod(texts[i], NULL));
}
static void strtod_strtol(void) {
  make_numerals("%.0f", 15);
  REPEAT(5000000, strtol(texts[i], NULL, 10));
}

static int by_value(const void *a, const void *b) {
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void sort(int count, int words, int ordered) {
  int *array = malloc(sizeof *array * count * words);
  for (int round = 0; round < (ordered ? 3000000 : 1000000) / count; round++) {
    for (int i = 0; i < count; i++) array[i * words] = ordered ? i : (int)next();
    qsort(array, count, sizeof *array * words, by_value);
  }
}

static void qsort_random(void) { sort(500000, 1, 0); }
static void qsort_sorted(void) { sort(500000, 2, 1); }
static void qsort_tiny(void) { sort(12, 2, 0); }
static void qsort_records(void) { sort(20000, 6, 0); }

static FILE *lines(void) {
  FILE *file = tmpfile();
  make_texts(60);
  REPEAT(100000, fprintf(file, "%d %s\n", i, texts[i]));
  return file;
}

#define READ_CASE(name, rounds, more)                                                              \
  static void stdio_##name(void) {                                                                 \
    FILE *file = lines();                                                                          \
    for (int round = 0; round < rounds; round++)                                                   \
      for (rewind(file); more;) {                                                                  \
      }                                                                                            \
  }
READ_CASE(getc, 10, getc(file) != EOF)
READ_CASE(fgets, 40, fgets(scratch, 100, file))
READ_CASE(fread, 30, fread(scratch, 24, 1, file))
READ_CASE(fscanf, 6, fscanf(file, "%d %s", &(int){0}, scratch) == 2)

#define WRITE_CASE(name, count, call)                                                              \
  static void stdio_##name(void) {                                                                 \
    FILE *file = fopen("/dev/null", "w");                                                          \
    make_texts(48);                                                                                \
    REPEAT(count, call);                                                                           \
  }
WRITE_CASE(putc, 30000000, putc(i, file))
WRITE_CASE(fputs, 5000000, fputs(texts[i], file))
WRITE_CASE(fwrite, 5000000, fwrite(texts[i], 1, lengths[i], file))

#define MATH_CASE(name, lowest, highest, ...)                                                      \
  static void libm_##name(void) {                                                                  \
    make_reals(lowest, highest);                                                                   \
    REPEAT(8000000, name(reals[i], ##__VA_ARGS__));                                                \
  }
MATH_CASE(exp, -30, 30)
MATH_CASE(log, 0, 1000)
MATH_CASE(pow, 0, 10, reals[i ^ 1])
MATH_CASE(sin, -10, 10)
MATH_CASE(cos, -10, 10)
MATH_CASE(tan, -10, 10)
MATH_CASE(atan2, -10, 10, reals[i ^ 1])
MATH_CASE(asin, -1, 1)
MATH_CASE(tanh, -4, 4)
MATH_CASE(fmod, 1, 1e6, 7.3)
MATH_CASE(floor, -1000, 1000)
MATH_CASE(expf, -30, 30)
MATH_CASE(logf, 0, 1000)
MATH_CASE(sinf, -10, 10)

#define CASE(group, name) {#group "/" #name, group##_##name}
#define STRINGS(name)                                                                              \
  {"strings/" #name "-short", name##_short}, { "strings/" #name "-long", name##_long }
static const struct {
  const char *name;
  void (*run)(void);
} cases[] = {
    CASE(malloc, small),   CASE(malloc, mixed),  CASE(malloc, threads),  CASE(malloc, lists),
    CASE(malloc, realloc), STRINGS(strlen),      STRINGS(strchr),        STRINGS(strcmp),
    STRINGS(strcpy),       STRINGS(strstr),      STRINGS(memchr),        STRINGS(memcmp),
    STRINGS(memcpy),       STRINGS(memset),      CASE(printf, integers), CASE(printf, strings),
    CASE(printf, fixed),   CASE(printf, exact),  CASE(strtod, short),    CASE(strtod, exact),
    CASE(strtod, extreme), CASE(strtod, strtol), CASE(qsort, random),    CASE(qsort, sorted),
    CASE(qsort, tiny),     CASE(qsort, records), CASE(stdio, getc),      CASE(stdio, fgets),
    CASE(stdio, fread),    CASE(stdio, fscanf),  CASE(stdio, putc),      CASE(stdio, fputs),
    CASE(stdio, fwrite),   CASE(libm, exp),      CASE(libm, log),        CASE(libm, pow),
    CASE(libm, sin),       CASE(libm, cos),      CASE(libm, tan),        CASE(libm, atan2),
    CASE(libm, asin),      CASE(libm, tanh),     CASE(libm, fmod),       CASE(libm, floor),
    CASE(libm, expf),      CASE(libm, logf),     CASE(libm, sinf),
};

int main(int argc, char **argv) {
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (argc == 1)
      puts(cases[i].name);
    else if (!strcmp(argv[1], cases[i].name))
      return cases[i].run(), 0;
  }
  return argc != 1;
}
