/* What the mathematical functions share: bits, error reporting, and arithmetic on pairs of doubles.
 *
 * Each function computes its result as a pair, to some ten bits more than a double holds, and
 * rounds once. A float function rounds the double result. Unless they say otherwise, polynomials
 * are Taylor series, on intervals that tables make short; each table states the formula of its
 * entries, which were evaluated to 200 bits. The pair arithmetic stays exact if the compiler fuses
 * multiplications and additions. */
#pragma once
#include "internal.h"
#include <math.h>

union double_bits {
  double value;
  u64 bits;
};
ALWAYS_INLINE u64 bits_of(double x) { return (union double_bits){.value = x}.bits; }
ALWAYS_INLINE double from_bits(u64 bits) { return (union double_bits){.bits = bits}.value; }

#define SIGN_BIT (1UL << 63)
#define FRACTION_MASK ((1UL << 52) - 1)
#define INFINITY_BITS (0x7ffUL << 52)
/* The bits of 2^n. */
#define POWER_BITS(n) ((u64)(1023 + (n)) << 52)

/* Ordered as the magnitudes are, with NaNs last. */
ALWAYS_INLINE u64 magnitude_bits(double x) { return bits_of(x) & ~SIGN_BIT; }
ALWAYS_INLINE double magnitude(double x) { return __builtin_fabs(x); }
ALWAYS_INLINE double with_sign_of(double x, double sign) { return __builtin_copysign(x, sign); }
ALWAYS_INLINE double power_of_two(long n) { return from_bits(POWER_BITS(n)); }

/* Adding this to a number below 2^51 rounds it to an integer, which the low bits then hold. */
#define ROUNDER 0x1.8p52

/* Each sets errno, raises the exception and returns the result; `sign` gives the result's. */
double __math_invalid(void), __math_pole(double sign), __math_overflow(double sign),
    __math_underflow(double sign);

/* For an argument outside the domain, or a NaN. */
ALWAYS_INLINE double outside_domain(double x) { return x != x ? x + x : __math_invalid(); }

/* Rounds a double result to float, noting a range error. */
ALWAYS_INLINE float narrow(double x) {
  float result = x;
  if (unlikely(magnitude_bits(x) - POWER_BITS(-126) >= POWER_BITS(127) - POWER_BITS(-126)) &&
      (result == 0 || __builtin_isinf(result)) && result != x)
    errno = ERANGE;
  return result;
}

ALWAYS_INLINE double square_root(double x) {
#if defined __x86_64__
  __asm__("sqrtsd %0, %0" : "+x"(x));
#elif defined __aarch64__
  __asm__("fsqrt %d0, %d0" : "+w"(x));
#elif defined __dotnet__
  extern double managed_root(double) __asm__("float64 System.Math::Sqrt(float64)");
  x = managed_root(x);
#else
  __asm__("fsqrt.d %0, %0" : "+f"(x));
#endif
  return x;
}

/* The number hi + lo, where lo is much the smaller. */
struct pair {
  double hi, lo;
};

/* The leading 26 bits: the product of two such numbers is exact. */
ALWAYS_INLINE double leading_half(double x) { return from_bits(bits_of(x) & -(1UL << 27)); }

/* a + b exactly, given that |a| >= |b| or a is zero. */
ALWAYS_INLINE struct pair ordered_sum(double a, double b) {
  double sum = a + b;
  return (struct pair){sum, a - sum + b};
}

ALWAYS_INLINE struct pair exact_sum(double a, double b) {
  double sum = a + b, part_of_b = sum - a;
  return (struct pair){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

/* To about 76 bits. The result's `lo` may be as large as 2^-24 of its `hi`. */
ALWAYS_INLINE struct pair pair_product(struct pair a, struct pair b) {
  double a_head = leading_half(a.hi), b_head = leading_half(b.hi);
  double a_tail = a.hi - a_head + a.lo, b_tail = b.hi - b_head + b.lo;
  return (struct pair){a_head * b_head, a_head * b_tail + a_tail * (b.hi + b.lo)};
}

/* Likewise. */
ALWAYS_INLINE struct pair pair_quotient(struct pair a, struct pair b) {
  double inverse = 1 / (b.hi + b.lo), head = leading_half((a.hi + a.lo) * inverse),
         b_head = leading_half(b.hi);
  return (struct pair){head,
                       (a.hi - head * b_head + (a.lo - head * (b.hi - b_head + b.lo))) * inverse};
}

/* Likewise, for a positive `a`. */
ALWAYS_INLINE struct pair pair_root(struct pair a) {
  double root = square_root(a.hi + a.lo), head = leading_half(root);
  return (struct pair){head, (a.hi - head * head + a.lo) / (root + head)};
}

ALWAYS_INLINE struct pair single(double x) { return (struct pair){x, 0}; }
ALWAYS_INLINE double rounded(struct pair x) { return x.hi + x.lo; }

ALWAYS_INLINE struct pair pair_plus(struct pair a, struct pair b) {
  struct pair sum = exact_sum(a.hi, b.hi);
  return (struct pair){sum.hi, sum.lo + (a.lo + b.lo)};
}

ALWAYS_INLINE struct pair negated(struct pair x) { return (struct pair){-x.hi, -x.lo}; }

/* e^(x.hi + x.lo) to the nearest double or nearly, with range errors; |x.lo| < 2^-12. */
double __exp_of_pair(struct pair x);
/* e^x as a pair with a relative error below 2^-67, for |x| < 650. */
struct pair __exp_as_pair(double x);
/* ln x as a pair with a relative error below 2^-66, for a positive, finite x. */
struct pair __log_as_pair(double x);

/* 64 bits of 1 / (2 pi), of which the first has the weight 2^(127 - position). */
ALWAYS_INLINE u64 turn_bits_at(size_t position) {
  extern const u64 __turns_per_radian[];
  return high(join(__turns_per_radian[position / 64], __turns_per_radian[position / 64 + 1])
              << position % 64);
}
