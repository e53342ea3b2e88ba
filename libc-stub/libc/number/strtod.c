/* Text to floating point, correctly rounded in the current direction.
 *
 * If the digits and the power of ten are both exact in a double, one hardware operation rounds
 * correctly. Otherwise the digits are scaled exactly as a big integer, to a few more bits than the
 * format has, and rounded once. */
#include "number/bignum.h"
#include "float-format.h"
#include <stdlib.h>

/* Far beyond any format's range, yet safe to add to. */
enum { EXPONENT_CAP = 1 << 24 };

/* The digits of a number, after its leading zeros. Its value is their integer times base^scale. */
struct digits {
  const char *first;
  long count, scale;
  /* That integer, if there are at most 19 decimal digits. */
  u64 value;
};

/* Scans digits with an optional point. Returns their end, or null if there are none. */
ALWAYS_INLINE const char *scan_digits(const char *at, unsigned base, struct digits *digits) {
#define IS_DIGIT(c) (base == 10 ? is_digit(c) : digit_value(c) < 16)
  if (!IS_DIGIT(at[*at == '.'])) return NULL;
  u64 value = 0;
  while (*at == '0') at++;
  const char *first = at;
  while (IS_DIGIT(*at)) value = value * 10 + (*at++ - '0');
  long count = at - first, scale = 0;
  if (*at == '.') {
    const char *fraction = ++at;
    if (!count) {
      while (*at == '0') at++;
      first = at;
    }
    const char *significant = at;
    while (IS_DIGIT(*at)) value = value * 10 + (*at++ - '0');
    count += at - significant, scale = fraction - at;
  }
  *digits = (struct digits){first, count, scale, value};
  return at;
}

ALWAYS_INLINE long scan_exponent(const char **text, char letter) {
  const char *at = *text;
  if ((*at++ | 32) != letter) return 0;
  bool negative = *at == '-';
  at += negative || *at == '+';
  if (!is_digit(*at)) return 0;
  long value = 0;
  for (; is_digit(*at); at++)
    if (value < LONG_MAX / 100) value = value * 10 + (*at - '0');
  *text = at;
  return negative ? -value : value;
}

ALWAYS_INLINE unsigned next_digit(const char **at) {
  if (**at == '.') ++*at;
  return digit_value(*(*at)++);
}

static bool any_nonzero(const char *at, long count) {
  while (count--)
    if (next_digit(&at)) return true;
  return false;
}

static int capped(long exponent) {
  return exponent > EXPONENT_CAP    ? EXPONENT_CAP
         : exponent < -EXPONENT_CAP ? -EXPONENT_CAP
                                    : exponent;
}

static struct unpacked from_hexadecimal(bool negative, const struct digits *digits, long exponent) {
  const char *at = digits->first;
  long used = min_size(digits->count, 32), unused = digits->count - used;
  u128 value = 0;
  for (long i = 0; i < used; i++) value = value << 4 | next_digit(&at);
  return normalize(negative, value | any_nonzero(at, unused),
                   capped(exponent + 4 * (digits->scale + unused)));
}

static struct unpacked from_decimal(bool negative, const struct digits *digits,
                                    struct format format) {
  long range = format.exponent_bits == 15 ? 4970 : 330, magnitude = digits->count + digits->scale;
  if (!digits->count) return normalize(negative, 0, 0);
  if (labs(magnitude) > range)
    return normalize(negative, 1, magnitude > 0 ? EXPONENT_CAP : -EXPONENT_CAP);

  // Digits beyond the longest halfway case only break ties.
  struct bignum n;
  long used = min_size(digits->count, format.exponent_bits == 15 ? MAX_DECIMAL_DIGITS : 770);
  bool inexact = false;
  big_set(&n, used <= 19 ? digits->value : 0);
  if (used > 19) {
    const char *at = digits->first;
    for (long left = used; left > 0; left -= 19) {
      size_t count = min_size(left, 19);
      u64 chunk = 0;
      for (size_t i = 0; i < count; i++) chunk = chunk * 10 + next_digit(&at);
      __big_multiply_add(&n, __powers_of_five[count] << count, chunk);
    }
    inexact = any_nonzero(at, digits->count - used);
  }

  // 152170 / 2^16 is log2(5). The result has `precision` + 4 to + 7 bits.
  long tens = magnitude - used, twos = format.precision + 5 - big_bits(&n) - (tens * 152170 >> 16);
  inexact |= __big_scale(&n, tens, twos);
  return normalize(negative, join(n.size > 1 ? n.limbs[1] : 0, n.limbs[0] | inexact), tens - twos);
}

/* Recognises "inf", "infinity", "nan" and "nan(...)". Returns their end, or null. */
static const char *scan_special(const char *at, struct format format, struct unpacked *x) {
  if (!__strncasecmp(at, "inf", 3)) {
    x->kind = INFINITE;
    return at + (__strncasecmp(at, "infinity", 8) ? 3 : 8);
  }
  if (__strncasecmp(at, "nan", 3)) return NULL;
  x->kind = NOT_A_NUMBER;
  at += 3;
  if (*at != '(') return at;
  const char *close = at + 1;
  while (digit_value(*close) < 36 || *close == '_') close++;
  if (*close != ')') return at;
  char *number_end;
  int saved = errno;
  u64 payload = strtoul(at + 1, &number_end, 0);
  errno = saved;
  if (number_end == close) x->significand = (u128)payload << (129 - format.precision);
  return close + 1;
}

/* Whether one multiplication or division in double gives the result for this format. */
ALWAYS_INLINE bool try_hardware(bool negative, const struct digits *digits, struct format format,
                                union float_bits *result) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  long scale = digits->scale, largest = format.precision == 53 ? 22 : 10;
  if (format.precision > 53 || digits->count > 19 || digits->value >> format.precision ||
      scale > largest || scale < -largest)
    return false;
  double value = (long)digits->value;
  if (negative) value = -value;
  value = scale < 0 ? value / powers[-scale] : value * powers[scale];
  // With operands that are exact as floats, rounding twice does no harm.
  if (format.precision == 53)
    result->binary64 = value;
  else
    result->binary32 = value;
  return true;
}

ALWAYS_INLINE union float_bits parse(const char *text, char **end, struct format format) {
  const char *at = text, *after;
  while (is_space(*at)) at++;
  struct unpacked x = {ZERO, *at == '-', 0, 0};
  at += x.negative || *at == '+';

  union float_bits result = {0};
  struct digits digits;
  if (at[0] == '0' && (at[1] | 32) == 'x' && (after = scan_digits(at + 2, 16, &digits))) {
    long exponent = scan_exponent(&after, 'p');
    x = from_hexadecimal(x.negative, &digits, exponent);
  } else if ((after = scan_digits(at, 10, &digits))) {
    digits.scale += scan_exponent(&after, 'e');
    if (end) *end = (char *)after;
    if (try_hardware(x.negative, &digits, format, &result)) return result;
    x = from_decimal(x.negative, &digits, format);
  } else if (!(after = scan_special(at, format, &x))) {
    after = text, x.negative = false;
  }
  if (end) *end = (char *)after;

  int flags = 0;
  result.bits = pack(format, x, &flags);
  if (flags & (OVERFLOW | UNDERFLOW)) errno = ERANGE, raise_exceptions(flags);
  return result;
}

double strtod(const char *text, char **end) { return parse(text, end, BINARY64).binary64; }
float strtof(const char *text, char **end) { return parse(text, end, BINARY32).binary32; }
long double strtold(const char *text, char **end) {
  return parse(text, end, LONG_DOUBLE).long_double;
}
double atof(const char *text) { return strtod(text, NULL); }

/* Both locales write numbers alike. */
double strtod_l(const char *text, char **end, UNUSED __locale_t locale) {
  return strtod(text, end);
}
float strtof_l(const char *text, char **end, UNUSED __locale_t locale) { return strtof(text, end); }
long double strtold_l(const char *text, char **end, UNUSED __locale_t locale) {
  return strtold(text, end);
}
