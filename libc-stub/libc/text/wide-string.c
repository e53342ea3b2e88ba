/* Wide strings. */
#include "internal.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) {
  return memcpy(to, from, count * sizeof *to);
}
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) {
  return memmove(to, from, count * sizeof *to);
}
wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) {
  return wmemcpy(to, from, count) + count;
}

wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count) {
  while (count--) to[count] = c;
  return to;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t c, size_t count) {
  for (; count; count--, text++)
    if (*text == c) return (wchar_t *)text;
  return NULL;
}

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
  for (; count; count--, a++, b++)
    if (*a != *b) return *a < *b ? -1 : 1;
  return 0;
}

static size_t length_within(const wchar_t *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length]) length++;
  return length;
}
ALIAS(wcsnlen, length_within);

size_t wcslen(const wchar_t *text) { return length_within(text, SIZE_MAX); }
wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }
wchar_t *wcpcpy(wchar_t *to, const wchar_t *from) { return wcscpy(to, from) + wcslen(from); }

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t size) {
  size_t length = length_within(from, size);
  wmemset(to + length, 0, size - length);
  return wmemcpy(to, from, length);
}

wchar_t *wcpncpy(wchar_t *to, const wchar_t *from, size_t size) {
  return wcsncpy(to, from, size) + length_within(from, size);
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit) {
  size_t length = length_within(from, limit);
  wmemcpy(to + wcslen(to), from, length)[length] = 0;
  return to;
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcsncat(to, from, SIZE_MAX); }

wchar_t *wcsdup(const wchar_t *text) {
  wchar_t *copy = malloc((wcslen(text) + 1) * sizeof *text);
  return copy ? wcscpy(copy, text) : NULL;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) {
  while (limit && *a == *b && *a) a++, b++, limit--;
  return limit ? (*a > *b) - (*a < *b) : 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, SIZE_MAX); }
int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }

int wcsncasecmp(const wchar_t *a, const wchar_t *b, size_t limit) {
  while (limit && towlower(*a) == towlower(*b) && *a) a++, b++, limit--;
  return limit ? (int)(towlower(*a) - towlower(*b)) : 0;
}

int wcscasecmp(const wchar_t *a, const wchar_t *b) { return wcsncasecmp(a, b, SIZE_MAX); }

size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t size) {
  size_t length = wcslen(from);
  if (length < size) wcscpy(to, from);
  return length;
}

wchar_t *wcschr(const wchar_t *text, wchar_t c) {
  while (*text && *text != c) text++;
  return *text == c ? (wchar_t *)text : NULL;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t c) {
  for (size_t i = wcslen(text) + 1; i--;)
    if (text[i] == c) return (wchar_t *)text + i;
  return NULL;
}

static size_t span(const wchar_t *text, const wchar_t *set, bool inside) {
  size_t length = 0;
  while (text[length] && !!wcschr(set, text[length]) == inside) length++;
  return length;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) { return span(text, set, true); }
size_t wcscspn(const wchar_t *text, const wchar_t *set) { return span(text, set, false); }

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
  text += wcscspn(text, set);
  return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcsstr(const wchar_t *haystack, const wchar_t *needle) {
  for (size_t length = wcslen(needle); wcsncmp(haystack, needle, length);)
    if (!*haystack++) return NULL;
  return (wchar_t *)haystack;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
  if (!text && !(text = *rest)) return NULL;
  text += wcsspn(text, separators);
  wchar_t *end = text + wcscspn(text, separators);
  *rest = end + (*end != 0);
  if (end == text) return NULL;
  *end = 0;
  return text;
}

/* The ASCII start of a wide string, as far as it could be a number. */
struct numeral {
  const wchar_t *text, *start;
  char *bytes, *end, usual[128];
};

static char *open_numeral(struct numeral *numeral, const wchar_t *text) {
  numeral->text = text;
  while (iswspace(*text)) text++;
  numeral->start = text;
  size_t length = 0;
  while (digit_value(text[length]) < 36 || (text[length] && wcschr(L"+-._()", text[length])))
    length++;
  numeral->bytes = length < sizeof numeral->usual ? NULL : malloc(length + 1);
  if (!numeral->bytes)
    numeral->bytes = numeral->usual, length = min_size(length, sizeof numeral->usual - 1);
  for (size_t i = 0; i < length; i++) numeral->bytes[i] = text[i];
  numeral->bytes[length] = 0;
  return numeral->bytes;
}

static void close_numeral(struct numeral *numeral, wchar_t **end) {
  size_t used = numeral->end - numeral->bytes;
  if (end) *end = (wchar_t *)(used ? numeral->start + used : numeral->text);
  if (numeral->bytes != numeral->usual) free(numeral->bytes);
}

#define CONVERT(type, function, ...)                                                               \
  struct numeral numeral;                                                                          \
  type value = function(open_numeral(&numeral, text), &numeral.end, ##__VA_ARGS__);                \
  close_numeral(&numeral, end);                                                                    \
  return value

float wcstof(const wchar_t *text, wchar_t **end) { CONVERT(float, strtof); }
double wcstod(const wchar_t *text, wchar_t **end) { CONVERT(double, strtod); }
long double wcstold(const wchar_t *text, wchar_t **end) { CONVERT(long double, strtold); }
long wcstol(const wchar_t *text, wchar_t **end, int base) { CONVERT(long, strtol, base); }
unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base) { CONVERT(u64, strtoul, base); }
long long wcstoll(const wchar_t *text, wchar_t **end, int base) { return wcstol(text, end, base); }
unsigned long long wcstoull(const wchar_t *text, wchar_t **end, int base) {
  return wcstoul(text, end, base);
}
ALIAS(wcstoimax, wcstol);
ALIAS(wcstoumax, wcstoul);

size_t wcsftime(wchar_t *to, size_t capacity, const wchar_t *format, const struct tm *time) {
  size_t length = 0;
  while (*format && length < capacity) {
    // Each conversion goes through strftime; other characters are copied.
    char conversion[16] = "%", text[256];
    size_t size = *format == '%' ? 1 + wcsspn(format + 1, L"_-^#+0123456789EO") : 0;
    if (!size || size >= sizeof conversion - 1 || format[size] - 1U >= 0x7f) {
      to[length++] = *format++;
      continue;
    }
    for (size_t i = 0; i <= size; i++) conversion[i] = *format++;
    size = strftime(text, sizeof text, conversion, time);
    for (size_t i = 0; i < size && length < capacity; i++) to[length++] = (u8)text[i];
  }
  if (length >= capacity) return 0;
  to[length] = 0;
  return length;
}
