/* printf's floating-point conversions, exact and rounded in the current direction.
 *
 * The number is scaled by a power of ten, as a big integer, so that it has at least one digit more
 * than is wanted; whether anything was dropped is remembered; then the digit string is rounded. */
#include "stdio/format.h"
#include "float-format.h"
#include "number/bignum.h"

/* The value 0.DIGITS * 10^point. Every digit past `count` is zero. */
struct decimal {
  char *digits;
  long count, point;
};

static void round_to(struct decimal *d, long kept, bool inexact, bool negative) {
  if (kept >= d->count && !inexact) return;
  int next = kept >= 0 && kept < d->count ? d->digits[kept] - '0' : 0;
  for (long i = kept < 0 ? 0 : kept + 1; i < d->count; i++) inexact |= d->digits[i] != '0';
  bool odd = kept > 0 && d->digits[kept - 1] & 1;
  d->count = kept < 0 ? 0 : kept;
  if (!rounds_away(current_rounding(), negative, odd, next >= 5, inexact || next % 5)) return;
  while (d->count && d->digits[d->count - 1] == '9') d->count--;
  if (d->count) {
    d->digits[d->count - 1]++;
  } else {
    *--d->digits = '1';
    d->count = 1;
    d->point += 1 - (kept < 0 ? kept : 0);
  }
}

/* Emits the digits at positions [from, from + count); those outside the string are zeros. */
static void emit_digits(struct sink *sink, const struct decimal *d, long from, long count) {
  if (from < 0) {
    long zeros = min_size(-from, count);
    emit_repeated(sink, '0', zeros);
    from = 0, count -= zeros;
  }
  long stored = from < d->count ? min_size(d->count - from, count) : 0;
  emit(sink, d->digits + from, stored);
  emit_repeated(sink, '0', count - stored);
}

/* Writes an exponent such as "e+05" backward from `end`. */
static char *format_exponent(char *end, char letter, long exponent, int minimum_digits) {
  char *first = __format_decimal(end, exponent < 0 ? -exponent : exponent);
  if (end - first < minimum_digits) *--first = '0';
  *--first = exponent < 0 ? '-' : '+';
  *--first = letter;
  return first;
}

/* Lays out `whole` digits that end at position `point`, a fraction, and a suffix. */
static void emit_number(struct sink *sink, const struct conversion *c, const char *prefix,
                        const struct decimal *d, long point, long fraction, const char *suffix,
                        size_t suffix_size) {
  long whole = point > 0 ? point : 1;
  bool has_point = fraction || c->flags & ALTERNATE;
  long after = begin_field(sink, c->flags, c->width, prefix, *prefix ? strlen(prefix) : 0,
                           whole + has_point + fraction + suffix_size);
  emit_digits(sink, d, point - whole, whole);
  emit(sink, ".", has_point);
  emit_digits(sink, d, point, fraction);
  emit(sink, suffix, suffix_size);
  emit_repeated(sink, ' ', after);
}

static void format_in_decimal(struct sink *sink, const struct conversion *c, const char *prefix,
                              struct unpacked x) {
  char style = c->letter | 32;
  long precision = c->precision < 0 ? 6 : c->precision;
  long significant = style == 'e' ? precision + 1 : precision ? precision : 1;

  // The value is n * 2^twos, and has no more than -twos decimal places.
  struct bignum n;
  bool narrow = !(u64)x.significand;
  long twos = x.exponent - (narrow ? 63 : 127);
  big_set(&n, narrow ? high(x.significand) : x.significand);
  // 1292913986 / 2^32 is log10(2). The estimate of the leading digit's place may be one low.
  long places = style == 'f' ? precision + 1 : significant - (x.exponent * 1292913986L >> 32);
  if (places > 0 && places > -twos) places = twos < 0 ? -twos : 0;
  bool inexact = x.kind == FINITE && __big_scale(&n, places, places + twos);

  char space[20 * n.size + 2], *end = space + sizeof space;
  struct decimal d = {.digits = __big_to_decimal(&n, end)};
  d.count = end - d.digits;
  d.point = x.kind == ZERO ? 1 : d.count - places;
  round_to(&d, style == 'f' ? d.point + precision : significant, inexact, x.negative);

  if (style == 'g') {
    style = d.point > significant || d.point < -3 ? 'e' : 'f';
    if (!(c->flags & ALTERNATE))
      for (significant = d.count; significant && d.digits[significant - 1] == '0';) significant--;
    precision = significant - (style == 'e' ? 1 : d.point);
    if (precision < 0) precision = 0;
  }
  char suffix[12], *suffix_end = suffix + sizeof suffix;
  char *exponent = style == 'e'
                       ? format_exponent(suffix_end, 'E' | (c->letter & 32), d.point - 1, 2)
                       : suffix_end;
  emit_number(sink, c, prefix, &d, style == 'e' ? 1 : d.point, precision, exponent,
              suffix_end - exponent);
}

static void format_in_hexadecimal(struct sink *sink, const struct conversion *c, const char *prefix,
                                  struct unpacked x, struct format format) {
  // As glibc does, shows the format's own digits: subnormals start with 0, and x87 with 8 to f.
  int leading_bits = (format.precision - 1) % 4 + 1, lowest = 2 - (1 << (format.exponent_bits - 1));
  int exponent = x.exponent < lowest ? lowest : x.exponent, count = 1 + (format.precision - 1) / 4;
  u128 digits = x.significand >> (128 - format.precision + exponent - x.exponent);
  exponent = x.kind == ZERO ? 0 : exponent - (leading_bits - 1);
  if (c->precision < 0) {
    for (; count > 1 && digits % 16 == 0; count--) digits /= 16;
  } else if (c->precision < count - 1) {
    int dropped = 4 * (count - 1 - c->precision);
    u128 rest = digits << (128 - dropped);
    digits >>= dropped;
    digits += rounds_away(current_rounding(), x.negative, digits & 1, rest >> 127, rest << 1 != 0);
    count = c->precision + 1;
    if (digits >> 4 * count) digits /= 16, exponent += 4;
  }

  char text[32], suffix[12], *suffix_end = suffix + sizeof suffix;
  for (int i = count; i--; digits /= 16)
    text[i] = "0123456789ABCDEF"[digits % 16] | (c->letter & 32);
  char *first = format_exponent(suffix_end, 'P' | (c->letter & 32), exponent, 1);
  emit_number(sink, c, prefix, &(struct decimal){text, count, 1}, 1,
              c->precision < 0 ? count - 1 : c->precision, first, suffix_end - first);
}

void __format_float(struct sink *sink, const struct conversion *c, u128 bits) {
  bool is_long = c->length == LONG_DOUBLE_LENGTH, lower = c->letter & 32;
  struct unpacked x = is_long ? unpack(LONG_DOUBLE, bits) : unpack(BINARY64, bits);
  char prefix[4] = {sign_of(x.negative, c->flags)};
  size_t sign_size = prefix[0] != 0;
  if (x.kind == INFINITE || x.kind == NOT_A_NUMBER) {
    long after = begin_field(sink, c->flags & LEFT, c->width, prefix, sign_size, 3);
    emit(sink, x.kind == INFINITE ? lower ? "inf" : "INF" : lower ? "nan" : "NAN", 3);
    emit_repeated(sink, ' ', after);
  } else if ((c->letter | 32) == 'a') {
    prefix[sign_size] = '0', prefix[sign_size + 1] = lower ? 'x' : 'X';
    format_in_hexadecimal(sink, c, prefix, x, is_long ? LONG_DOUBLE : BINARY64);
  } else {
    format_in_decimal(sink, c, prefix, x);
  }
}
