/* The exact functions that are written once for every type, and those of exact.c for long double.
 */
#include "formats.h"
#include <stdlib.h>

/* Rounds to an integer in the given direction; ties go away from zero if `ties_away`. */
static struct unpacked to_integer(struct unpacked x, enum rounding mode, bool ties_away) {
  if (x.kind != FINITE || x.exponent >= 127) return x;
  u128 whole = x.exponent < 0 ? 0 : x.significand >> (127 - x.exponent);
  u128 fraction = x.exponent < -1 ? 1 : x.significand << (x.exponent + 1);
  return normalize(x.negative,
                   whole + rounds_away(mode, x.negative, whole & 1 || ties_away, fraction >> 127,
                                       fraction << 1 != 0),
                   0);
}

/* What is left of x when the quotient by y is truncated or, with `quotient`, rounded to nearest. */
static struct unpacked divide(struct unpacked x, struct unpacked y, int *quotient) {
  if (quotient) *quotient = 0;
  if (x.kind == NOT_A_NUMBER || y.kind == NOT_A_NUMBER) return x.kind == NOT_A_NUMBER ? x : y;
  if (x.kind == INFINITE || y.kind == ZERO) return from_binary64(__math_invalid());
  if (x.kind == ZERO || y.kind == INFINITE || x.exponent < y.exponent - 1) return x;

  // In units of a quarter of y's last place, so that doubling cannot overflow.
  u128 divisor = y.significand >> 2, rest = x.significand >> (x.exponent < y.exponent ? 3 : 2);
  unsigned digits = 0;
  for (int steps = x.exponent - y.exponent; steps >= 0; steps--) {
    bool fits = rest >= divisor;
    digits = 2 * digits + fits;
    rest = (rest - (fits ? divisor : 0)) << (steps > 0);
  }
  bool overshoots = quotient && 2 * rest + digits % 2 > divisor;
  if (quotient)
    *quotient = (x.negative != y.negative ? -1 : 1) * (int)((digits + overshoots) & INT_MAX);
  return normalize(x.negative != overshoots, overshoots ? divisor - rest : rest, y.exponent - 125);
}

/* The neighbour of a finite or infinite x: a nudge smaller than any step, rounded in its direction.
 */
ALWAYS_INLINE struct unpacked neighbour(struct unpacked x, bool upward, struct format format) {
  int highest = (1 << (format.exponent_bits - 1)) - 1,
      lowest_place = 2 - highest - format.precision;
  if (x.kind == ZERO) return normalize(!upward, 1, lowest_place);
  if (x.kind == INFINITE) x = normalize(x.negative, 1, highest + 1);
  bool shrinks = upward == x.negative;
  int place = x.exponent - (shrinks && x.significand == TOP_BIT) + 1 - format.precision;
  if (place < lowest_place) place = lowest_place;
  return normalize(x.negative, (x.significand >> (127 - x.exponent + place)) + (shrinks ? -1 : 1),
                   place);
}

static int integer_exponent(struct unpacked x) {
  if (x.kind == FINITE) return x.exponent;
  __math_invalid();
  return x.kind == ZERO ? FP_ILOGB0 : x.kind == INFINITE ? INT_MAX : FP_ILOGBNAN;
}

static struct unpacked not_a_number(const char *tag, struct format format) {
  char *end;
  u128 payload = strtoul(tag, &end, 0);
  return (struct unpacked){NOT_A_NUMBER, false, 0,
                           *end || !is_digit(*tag) ? 0 : payload << (129 - format.precision)};
}

/* clang-format off */
#define DEFINE(s, type, member, format)                                                            \
  type nearbyint##s(type x) {                                                                      \
    return to_##member(to_integer(from_##member(x), current_rounding(), false));                   \
  }                                                                                                \
  type roundeven##s(type x) {                                                                      \
    return to_##member(to_integer(from_##member(x), TO_NEAREST, false));                           \
  }                                                                                                \
  type remquo##s(type x, type y, int *quotient) {                                                  \
    return to_##member(divide(from_##member(x), from_##member(y), quotient));                      \
  }                                                                                                \
  type remainder##s(type x, type y) { return remquo##s(x, y, &(int){0}); }                         \
  static type step##s(type x, bool upward) {                                                       \
    type next = to_##member(neighbour(from_##member(x), upward, format));                          \
    if (isnormal(next)) return next;                                                               \
    raise_exceptions(INEXACT | (isinf(next) ? OVERFLOW : UNDERFLOW));                              \
    if (x != 0) errno = ERANGE;                                                                    \
    return next;                                                                                   \
  }                                                                                                \
  type nextafter##s(type x, type y) {                                                              \
    return isunordered(x, y) ? x + y : x == y ? y : step##s(x, y > x);                             \
  }                                                                                                \
  type nexttoward##s(type x, long double y) {                                                      \
    return isunordered(x, y) ? x + y : x == y ? y : step##s(x, y > x);                             \
  }                                                                                                \
  int ilogb##s(type x) { return integer_exponent(from_##member(x)); }                              \
  type logb##s(type x) {                                                                           \
    return !isfinite(x) ? x * x : x == 0 ? -1 / (x * x) : from_##member(x).exponent;               \
  }                                                                                                \
  type nan##s(const char *tag) { return to_##member(not_a_number(tag, format)); }                  \
  int finite##s(type x) { return isfinite(x); }                                                    \
  type fmax##s(type x, type y) { return x != x || isless(x, y) || (x == y && signbit(x)) ? y : x; }\
  type fmin##s(type x, type y) { return x != x || isless(y, x) || (x == y && signbit(y)) ? y : x; }\
  type fdim##s(type x, type y) {                                                                   \
    type difference = islessequal(x, y) ? 0 : x - y;                                               \
    if (isinf(difference) && !isinf(x) && !isinf(y)) errno = ERANGE;                               \
    return difference;                                                                             \
  }
/* clang-format on */
FOR_EACH_TYPE(DEFINE)

long double fabsl(long double x) { return __builtin_fabsl(x); }
long double copysignl(long double x, long double sign) { return __builtin_copysignl(x, sign); }
long double truncl(long double x) {
  return to_long_double(to_integer(from_long_double(x), TOWARD_ZERO, false));
}
long double floorl(long double x) {
  return to_long_double(to_integer(from_long_double(x), DOWNWARD, false));
}
long double ceill(long double x) {
  return to_long_double(to_integer(from_long_double(x), UPWARD, false));
}
long double roundl(long double x) {
  return to_long_double(to_integer(from_long_double(x), TO_NEAREST, true));
}
long double fmodl(long double x, long double y) {
  return to_long_double(divide(from_long_double(x), from_long_double(y), NULL));
}

long double rintl(long double x) {
  long double whole = nearbyintl(x);
  if (islessgreater(whole, x)) raise_exceptions(INEXACT);
  return whole;
}

long lroundl(long double x) { return roundl(x); }
long long llroundl(long double x) { return roundl(x); }
long lrintl(long double x) { return rintl(x); }
long long llrintl(long double x) { return rintl(x); }

long double modfl(long double x, long double *whole) {
  *whole = truncl(x);
  return copysignl(isinf(x) ? 0 : x - *whole, x);
}

long double frexpl(long double x, int *exponent) {
  struct unpacked parts = from_long_double(x);
  *exponent = parts.kind == FINITE ? parts.exponent + 1 : 0;
  parts.exponent = -1;
  return to_long_double(parts);
}

long double scalblnl(long double x, long n) {
  struct unpacked parts = from_long_double(x);
  parts.exponent += n > 99999 ? 99999 : n < -99999 ? -99999 : n;
  x = to_long_double(parts);
  if (parts.kind == FINITE && (x == 0 || isinf(x))) errno = ERANGE;
  return x;
}

long double scalbnl(long double x, int n) { return scalblnl(x, n); }
ALIAS(ldexpl, scalbnl);

/* A binary digit at a time. The compiler calls this too. */
_Float128 sqrtf128(_Float128 value) {
  struct unpacked x = unpack(BINARY128, (union float_bits){.binary128 = value}.bits);
  if (x.negative && (x.kind == FINITE || x.kind == INFINITE)) return __math_invalid();
  if (x.kind != FINITE) return value + value;
  u128 pending = x.significand >> !(x.exponent & 1), root = 0, rest = 0;
  for (int i = 0; i < 116; i++, pending <<= 2) {
    rest = rest << 2 | pending >> 126;
    bool fits = rest > 4 * root;
    rest -= fits ? 4 * root + 1 : 0;
    root = 2 * root + fits;
  }
  return (union float_bits){
      pack_and_raise(BINARY128, normalize(false, root | (rest != 0), (x.exponent >> 1) - 115))}
      .binary128;
}

long double sqrtl(long double x) {
#ifdef __x86_64__
  if (isless(x, 0)) return __math_invalid();
  __asm__("fsqrt" : "+t"(x));
  return x;
#else
  return sqrtf128(x);
#endif
}
