// flags: -w
/* The builtins that the checker expands, on constants and on values known only at run time. */
#include "check.h"

#define LIVE(x)                                                                                    \
  ({                                                                                               \
    volatile __typeof__(x) live = x;                                                               \
    live;                                                                                          \
  })
#define GIVES(f, x, want) CHECK(__builtin_##f(x) == (want) && __builtin_##f(LIVE(x)) == (want))
#define OVERFLOW(op, a, b, T, overflows, want)                                                     \
  {                                                                                                \
    T result;                                                                                      \
    _Static_assert(__builtin_##op##_overflow_p(a, b, (T)0) == overflows, "");                      \
    CHECK(__builtin_##op##_overflow(LIVE(a), LIVE(b), &result) == overflows &&                     \
          result == (T)(want));                                                                    \
  }
#define BIG ((__int128)1 << 126)

static void integers(void) {
  GIVES(clz, 1u, 31), GIVES(clzl, 1ul << 40, 23), GIVES(ctzll, 8ull, 3), GIVES(popcount, -1, 32);
  GIVES(parityl, 7l, 1), GIVES(ffs, 0, 0), GIVES(ffsl, 1l << 63, 64), GIVES(clrsb, -1, 31);
  GIVES(clrsbl, 5l, 60), GIVES(bswap16, 0x1234, 0x3412), GIVES(bswap128, (__int128)1, BIG >> 6);
  GIVES(abs, -3, 3), GIVES(llabs, -1ll << 40, 1ll << 40);
  OVERFLOW(add, 0x7fffffff, 1, int, 1, 1u << 31);
  OVERFLOW(add, 0x7fffffff, 1, unsigned, 0, 1u << 31);
  OVERFLOW(sub, 1u, 2u, unsigned, 1, -1);
  OVERFLOW(sub, 1u, 2u, int, 0, -1);
  OVERFLOW(add, -1, -1ul, unsigned long, 0, -2);
  OVERFLOW(mul, -1u, -1u, long, 1, 0xfffffffe00000001);
  OVERFLOW(mul, -16, 8, signed char, 0, -128);
  OVERFLOW(mul, 16, 8, signed char, 1, -128);
  OVERFLOW(mul, -1ul, -1ul, unsigned __int128, 0, (unsigned __int128)-1ul * -1ul);
  OVERFLOW(mul, BIG, -2, __int128, 0, -BIG - BIG);
  OVERFLOW(mul, BIG, 4, unsigned __int128, 1, 0);
  OVERFLOW(add, BIG, BIG, unsigned __int128, 0, -BIG - BIG);
  OVERFLOW(mul, -1, 0, unsigned, 0, 0);
  long product;
  CHECK(__builtin_smull_overflow(1l << 32, LIVE(1l << 31), &product));
}

#define FLOATS(T, suffix, tiny)                                                                    \
  GIVES(isnan, __builtin_nan##suffix(""), 1), GIVES(isinf_sign, -__builtin_inf##suffix(), -1);     \
  GIVES(isfinite, __builtin_huge_val##suffix(), 0), GIVES(isnormal, (T)1, 1);                      \
  GIVES(isnormal, tiny, 0), GIVES(fabs##suffix, (T) - 2, 2);                                       \
  CHECK(__builtin_signbit(LIVE((T) - 0.)) && __builtin_copysign##suffix(LIVE((T)2), -0.) == -2);   \
  CHECK(__builtin_fpclassify(0, 1, 2, 3, 4, LIVE(tiny)) == 3 && __builtin_isless(LIVE((T)1), 2));  \
  CHECK(!__builtin_islessgreater(LIVE(__builtin_nan##suffix("")), (T)1))

static void floats(void) {
  FLOATS(float, f, __FLT_DENORM_MIN__);
  FLOATS(double, , __DBL_DENORM_MIN__);
  FLOATS(long double, l, __LDBL_DENORM_MIN__);
  _Complex float z = __builtin_complex(1.f, LIVE(2.f));
  CHECK(__builtin_cimagf(__builtin_conjf(z)) == -2 && z * 2 == 2 + 4i && (int)z == 1 &&
        3 - z == 2 - 2i);
}

static void atomics(void) {
  unsigned char byte = 250;
  long word = 1, expected = 2, *pointer = &word;
  double real = 1.5, other = 2.5, old;
  CHECK(__atomic_add_fetch(&byte, 10, 5) == 4 && __sync_nand_and_fetch(&byte, 6) == 251);
  CHECK(!__atomic_compare_exchange_n(&word, &expected, 3, 0, 5, 5) && expected == 1);
  CHECK(__atomic_compare_exchange_n(&word, &expected, 3, 0, LIVE(5), 0) && word == 3);
  CHECK(__sync_val_compare_and_swap(&word, 3, -4) == 3 &&
        __sync_bool_compare_and_swap(&word, -4, 5));
  CHECK(__atomic_fetch_add(&pointer, 8, 0) == &word && pointer == &word + 1);
  __atomic_exchange(&real, &other, &old, 5);
  __atomic_clear(&byte, 5);
  CHECK(real == 2.5 && old == 1.5 && !__atomic_test_and_set(&byte, 5) && byte);
}

typedef int ints __attribute__((vector_size(16)));
typedef float floats4 __attribute__((vector_size(16)));
static void *jump[5];
static __attribute__((noinline)) void leave(void) { __builtin_longjmp(jump, 1); }
static float halve_float(float x) { return x / 2; }
static double halve(double x) { return x / 2; }
#define HALVE(x) __builtin_tgmath(halve_float, halve, x)

int main(void) {
  integers();
  floats();
  atomics();
  struct {
    char head[4], tail[6];
  } buffer;
  CHECK(__builtin_object_size(buffer.head + 1, 0) == 9 &&
        __builtin_object_size(&buffer.head[1], 1) == 3);
  CHECK(__builtin_offsetof(__typeof__(buffer), tail[LIVE(2)]) == 6);
  CHECK(sizeof __builtin_choose_expr(0, 1, 1.) == 8 &&
        __builtin_types_compatible_p(const int[], int[2]));
  int varying = LIVE(1);
  CHECK(__builtin_constant_p(varying && 0) && __builtin_constant_p(varying || 1 ? 2 : varying));
  CHECK(!__builtin_constant_p(varying && 1) && !__builtin_constant_p(varying++ && 0));
  CHECK(__builtin_constant_p(1 + 2) && !__builtin_constant_p(LIVE(1)) &&
        __builtin_strlen("ab" + 1) == 1);
  CHECK(sizeof HALVE(1.f) == 4 && HALVE(1) == 0.5);
  ints v = {1, 2, 3, 4}, picked = __builtin_shuffle(v, v * 10, (ints){7, 0, 9, 4});
  CHECK(picked[0] == 40 && picked[2] == 2 && __builtin_convertvector(v, floats4)[3] == 4);
  CHECK(__builtin_shufflevector(v, -v, 1, 6)[1] == -3);
  if (__builtin_setjmp(jump)) return 0;
  leave();
  return 1;
}
