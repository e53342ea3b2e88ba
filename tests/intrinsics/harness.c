/* Prints a hash of the results of each intrinsic. calls.h, made from the headers, has a TRY for
 * each one that is a function; the macros are tried here. */
#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>

enum { ROUNDS = 64, MAX_ARGUMENTS = 16 };
typedef union {
  __m128i vector;
  unsigned long long words[2];
  float floats[4];
  double doubles[2];
} Value;
static Value integers[MAX_ARGUMENTS], floats[MAX_ARGUMENTS], doubles[MAX_ARGUMENTS], memory[2];
static unsigned long long state, hash;

static unsigned long long random_word(void) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return state ^ state >> 29;
}

static double random_real(int may_be_nan) {
  static const double special[] = {0.0, -0.0, 1.0, 2.5, -3.5, 1e30, __builtin_inf()};
  unsigned long long word = random_word();
  if (word % 16 == 7 && may_be_nan) return __builtin_nan("");
  return word % 16 < 7 ? special[word % 16] : (int)(word >> 40 & 0xffff) / 8.0 - 4000;
}

static void fill(const char *name, int round) {
  /* gcc's scalar comparisons take a NaN as equal, against Intel's definition. */
  int may_be_nan = !strstr(name, "comi");
  for (int i = 0; i < MAX_ARGUMENTS; i++) {
    for (int j = 0; j < 4; j++) floats[i].floats[j] = random_real(may_be_nan && i == 0);
    for (int j = 0; j < 2; j++) {
      doubles[i].doubles[j] = random_real(may_be_nan && i == 0);
      /* Small values make counts and equal lanes. */
      integers[i].words[j] = (round % 2 && i > 0 ? random_word() % 70 : random_word()) | (i == 0);
      memory[i % 2].words[j] = random_word();
    }
  }
}

static void absorb(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = hash * 1099511628211 ^ ((const unsigned char *)bytes)[i];
}

/* Argument `i`, of type `T`, from one of the arrays. */
#define FROM(array, T, i)                                                                          \
  ({                                                                                               \
    T value;                                                                                       \
    memcpy(&value, &array[i], sizeof value);                                                       \
    value;                                                                                         \
  })
#define INTEGERS(i) FROM(integers, __m128i, i)
#define PAIR(i) FROM(integers, __m64, i)
#define FLOATS(i) FROM(floats, __m128, i)
#define DOUBLES(i) FROM(doubles, __m128d, i)

#define TRY(name, ...)                                                                             \
  state = hash = 0;                                                                                \
  for (int round = 0; round < ROUNDS; round++) {                                                   \
    fill(#name, round);                                                                            \
    __auto_type result = (__VA_ARGS__);                                                            \
    absorb(&result, sizeof result);                                                                \
    absorb(memory, sizeof memory);                                                                 \
  }                                                                                                \
  printf("%s %llx\n", #name, hash);
#define TRY_IMMEDIATE(name, largest, ...)                                                          \
  TRY(name, name(__VA_ARGS__, 0))                                                                  \
  TRY(name, name(__VA_ARGS__, largest / 3)) TRY(name, name(__VA_ARGS__, largest))

static __m128 transposed_row(int index) {
  __m128 rows[4] = {FLOATS(0), FLOATS(1), FLOATS(2), FLOATS(3)};
  _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
  return rows[index];
}

static unsigned changed_status(void) {
  unsigned before = _mm_getcsr();
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_EXCEPTION_STATE(_MM_EXCEPT_DIV_ZERO);
  _MM_SET_EXCEPTION_MASK(_MM_MASK_MASK & ~_MM_MASK_OVERFLOW);
  unsigned after = _MM_GET_ROUNDING_MODE() + _MM_GET_FLUSH_ZERO_MODE() + _MM_GET_EXCEPTION_STATE() +
                   _MM_GET_EXCEPTION_MASK();
  _mm_setcsr(before);
  return after;
}

static unsigned features(void) {
  unsigned a, b, c, d, vendor, processor;
  if (__get_cpuid(0x7fffffff, &a, &b, &c, &d) || !__get_cpuid(1, &a, &b, &c, &d)) return 0;
  unsigned found = (d & (bit_SSE | bit_SSE2 | bit_CMOV)) + (c & (bit_SSE4_2 | bit_AVX));
  return found + __get_cpuid_max(0, &vendor) + vendor + (__rdtsc() && __rdtscp(&processor));
}

int main(void) {
#include "calls.h"
  TRY_IMMEDIATE(_mm_shuffle_ps, 0xe1, FLOATS(0), FLOATS(1))
  TRY_IMMEDIATE(_mm_shuffle_pd, 3, DOUBLES(0), DOUBLES(1))
  TRY_IMMEDIATE(_mm_shuffle_epi32, 0xe1, INTEGERS(0))
  TRY_IMMEDIATE(_mm_shufflelo_epi16, 0xe1, INTEGERS(0))
  TRY_IMMEDIATE(_mm_shufflehi_epi16, 0xe1, INTEGERS(0))
  TRY_IMMEDIATE(_mm_shuffle_pi16, 0xe1, PAIR(0))
  TRY_IMMEDIATE(_mm_extract_epi16, 7, INTEGERS(0))
  TRY_IMMEDIATE(_mm_extract_pi16, 3, PAIR(0))
  TRY_IMMEDIATE(_mm_insert_epi16, 7, INTEGERS(0), FROM(integers, int, 1))
  TRY_IMMEDIATE(_mm_insert_pi16, 3, PAIR(0), FROM(integers, int, 1))
  TRY_IMMEDIATE(_mm_slli_si128, 17, INTEGERS(0))
  TRY_IMMEDIATE(_mm_srli_si128, 17, _mm_slli_si128(INTEGERS(0), 1))
  TRY_IMMEDIATE(_mm_slli_epi32, 33, INTEGERS(0))
  TRY_IMMEDIATE(_mm_srai_epi16, 17, INTEGERS(0))
  TRY(_mm_prefetch, _mm_prefetch((char *)memory, _MM_HINT_T1), _MM_HINT_T0 * 8 + _MM_HINT_ET1)
  TRY(_MM_TRANSPOSE4_PS, transposed_row(round % 4))
  TRY(_MM_SHUFFLE, _MM_SHUFFLE(1, 0, 3, 2) * 4 + _MM_SHUFFLE2(1, 0))
  TRY(constants, _mm_add_ps(_mm_set_ps(1, 2, 3, -4), _mm_set1_ps(0.5)))
  TRY(constants, _mm_add_pd(_mm_set_pd(1, -2), _mm_set1_pd(0.5)))
  TRY(constants, _mm_add_epi8(_mm_set_epi32(1, -2, 3, -4), _mm_set1_epi8(-3)))
  TRY(unaligned, _mm_add_epi8(INTEGERS(0), _mm_loadu_si128((void *)((char *)memory + 3))))
  TRY(unaligned, _mm_storeu_ps((float *)memory + 1, FLOATS(0)), 0)
  TRY(status, changed_status())
  TRY(cpuid, features())
  TRY(_mm_malloc, (unsigned long)_mm_malloc(10, 256) % 256)
}
