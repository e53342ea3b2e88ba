/* The engine behind the printf family. */
#pragma once
#include "internal.h"
#include <string.h>

/* Where formatted text goes: a window, and a function that makes room when it is full. */
struct sink {
  char *start, *at, *end;
  /* Consumes [start, at), adds it to `count` and leaves a nonempty window. */
  void (*drain)(struct sink *);
  size_t count;
  bool failed;
  /* For wprintf: the text is UTF-8, and widths and counts are in characters. */
  bool wide;
};

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZERO_PAD = 16 };
enum length { PLAIN_LENGTH, CHAR_LENGTH, SHORT_LENGTH, LONG_LENGTH, LONG_DOUBLE_LENGTH };

struct conversion {
  /* The precision is negative if absent. */
  int flags, width, precision;
  enum length length;
  char letter;
};

/* Returns the length of the output, or -1. Drains the sink only when it is full. */
int __format(struct sink *, const char *format, va_list);
/* Formats the number with these bits: a double's, or with LONG_DOUBLE_LENGTH a long double's. */
void __format_float(struct sink *, const struct conversion *, u128 bits);

void __emit_slowly(struct sink *, const char *text, size_t size);
void __emit_repeated(struct sink *, char c, size_t count);

ALWAYS_INLINE void emit(struct sink *sink, const char *text, size_t size) {
  char *at = sink->at;
  if (unlikely(size > (size_t)(sink->end - at))) return __emit_slowly(sink, text, size);
  sink->at = at + size;
  if (size > 2)
    memcpy(at, text, size);
  else if (size)
    at[0] = text[0], at[size - 1] = text[size - 1];
}

ALWAYS_INLINE void emit_repeated(struct sink *sink, char c, long count) {
  if (count > 0) __emit_repeated(sink, c, count);
}

/* Begins a field whose body has `size` characters with its padding and its sign or base prefix.
 * Returns how many spaces must follow the body. */
ALWAYS_INLINE long begin_field(struct sink *sink, int flags, int width, const char *prefix,
                               size_t prefix_size, size_t size) {
  long padding = width - (long)(prefix_size + size);
  if (!(flags & (LEFT | ZERO_PAD))) emit_repeated(sink, ' ', padding);
  if (prefix_size) emit(sink, prefix, prefix_size);
  if (flags & LEFT) return padding;
  if (flags & ZERO_PAD) emit_repeated(sink, '0', padding);
  return 0;
}

/* The sign to show, or 0. */
ALWAYS_INLINE char sign_of(bool negative, int flags) {
  return negative ? '-' : flags & PLUS ? '+' : flags & SPACE ? ' ' : 0;
}

/* Reads a length modifier, for printf and scanf. Every 64-bit integer type is LONG_LENGTH. */
ALWAYS_INLINE enum length scan_length(const char **format) {
  switch (*(*format)++) {
  case 'h': return **format == 'h' ? ++*format, CHAR_LENGTH : SHORT_LENGTH;
  case 'l': *format += **format == 'l'; return LONG_LENGTH;
  case 'j':
  case 'z':
  case 't':
  case 'q':
  case 'Z': return LONG_LENGTH;
  case 'L': return LONG_DOUBLE_LENGTH;
  case 'w': {
    bool fast = **format == 'f';
    int bits = 0;
    for (*format += fast; is_digit(**format) && bits < 100;) bits = bits * 10 + *(*format)++ - '0';
    return bits == 8            ? CHAR_LENGTH
           : fast || bits == 64 ? LONG_LENGTH
           : bits == 16         ? SHORT_LENGTH
                                : PLAIN_LENGTH;
  }
  default: --*format; return PLAIN_LENGTH;
  }
}

/* Stores through the argument of %n, or of an integer conversion of scanf. */
static inline void store_integer(void *to, enum length length, u64 value) {
  switch (length) {
  case CHAR_LENGTH: *(char *)to = value; break;
  case SHORT_LENGTH: *(short *)to = value; break;
  case PLAIN_LENGTH: *(int *)to = value; break;
  default: *(long *)to = value;
  }
}
