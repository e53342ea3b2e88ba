/* Integers to and from text, and integer arithmetic. */
#include "internal.h"
#include <inttypes.h>
#include <stdlib.h>

char *__format_decimal(char *end, u64 value) {
#define ROW(tens)                                                                                  \
  tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
  static const char pairs[] =
      ROW("0") ROW("1") ROW("2") ROW("3") ROW("4") ROW("5") ROW("6") ROW("7") ROW("8") ROW("9");
  for (; value >= 100; value /= 100) __builtin_memcpy(end -= 2, pairs + value % 100 * 2, 2);
  *--end = pairs[2 * value + 1];
  if (value >= 10) *--end = pairs[2 * value];
  return end;
}

ALWAYS_INLINE u64 parse(const char *text, char **end, unsigned base, bool is_signed) {
  if (end) *end = (char *)text;
  if (base == 1 || base > 36) return errno = EINVAL, 0;
  while (is_space(*text)) text++;
  bool negative = *text == '-';
  text += negative || *text == '+';
  if ((base == 0 || base == 16) && text[0] == '0' && (text[1] | 32) == 'x' &&
      digit_value(text[2]) < 16)
    text += 2, base = 16;
  if (base == 0) base = *text == '0' ? 8 : 10;

  const char *first = text;
  u64 value = 0;
  bool overflow = false;
  // Nineteen decimal digits cannot overflow.
  if (base == 10)
    while (is_digit(*text) && text - first < 19) value = value * 10 + (*text++ - '0');
  for (unsigned digit; (digit = digit_value(*text)) < base; text++) {
    overflow |= __builtin_mul_overflow(value, (u64)base, &value);
    overflow |= __builtin_add_overflow(value, (u64)digit, &value);
  }
  if (end && text != first) *end = (char *)text;

  u64 limit = is_signed ? (u64)LONG_MAX + negative : ULONG_MAX;
  if (overflow || value > limit) return errno = ERANGE, limit;
  return negative ? -value : value;
}

static long parse_signed(const char *text, char **end, int base) {
  return parse(text, end, base, true);
}
static u64 parse_unsigned(const char *text, char **end, int base) {
  return parse(text, end, base, false);
}

ALIAS(strtol, parse_signed);
ALIAS(strtoimax, parse_signed);
ALIAS(strtoul, parse_unsigned);
ALIAS(strtoumax, parse_unsigned);
long long strtoll(const char *text, char **end, int base) { return parse_signed(text, end, base); }
unsigned long long strtoull(const char *text, char **end, int base) {
  return parse_unsigned(text, end, base);
}
int atoi(const char *text) { return parse_signed(text, NULL, 10); }
long atol(const char *text) { return parse_signed(text, NULL, 10); }
long long atoll(const char *text) { return parse_signed(text, NULL, 10); }

int abs(int n) { return n < 0 ? -(unsigned)n : (unsigned)n; }
long labs(long n) { return n < 0 ? -(u64)n : (u64)n; }
long long llabs(long long n) { return n < 0 ? -(u64)n : (u64)n; }
intmax_t imaxabs(intmax_t n) { return n < 0 ? -(u64)n : (u64)n; }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }
