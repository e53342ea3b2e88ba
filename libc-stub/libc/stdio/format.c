/* Parses a printf format and performs every conversion but those of floating point. */
#include "stdio/format.h"
#include "float-format.h"
#include "text/encoding.h"

enum argument_type {
  NO_ARGUMENT,
  INT_ARGUMENT,
  WORD_ARGUMENT,
  DOUBLE_ARGUMENT,
  LONG_DOUBLE_ARGUMENT
};

struct arguments {
  va_list list;
  /* Once the format has used a "%n$", all the arguments, read ahead. */
  const u128 *numbered;
};

/* Which arguments a conversion takes: a number from 1, NEXT, or 0 for none. */
enum { NEXT = -1 };
struct sources {
  int width, precision, value;
};

void __emit_slowly(struct sink *sink, const char *text, size_t size) {
  while (size) {
    if (sink->at == sink->end) sink->drain(sink);
    size_t part = min_size(size, sink->end - sink->at);
    memcpy(sink->at, text, part);
    sink->at += part, text += part, size -= part;
  }
}

void __emit_repeated(struct sink *sink, char c, size_t count) {
  while (count) {
    if (sink->at == sink->end) sink->drain(sink);
    size_t part = min_size(count, sink->end - sink->at);
    memset(sink->at, c, part);
    sink->at += part, count -= part;
  }
}

/* Saturates, so that an absurd width ends in EOVERFLOW. */
ALWAYS_INLINE int scan_number(const char **format) {
  size_t value = 0;
  while (is_digit(**format)) value = min_size(value * 10 + (*(*format)++ - '0'), INT_MAX);
  return value;
}

ALWAYS_INLINE int scan_source(const char **format) {
  const char *at = *format;
  int number = scan_number(&at);
  if (!number || *at != '$') return NEXT;
  *format = at + 1;
  return number;
}

ALWAYS_INLINE int flag_for(char c) {
  switch (c) {
  case '-': return LEFT;
  case '+': return PLUS;
  case ' ': return SPACE;
  case '#': return ALTERNATE;
  case '0': return ZERO_PAD;
  case '\'': return 0; // Neither locale groups digits.
  default: return -1;
  }
}

/* Parses what follows a '%'. */
ALWAYS_INLINE const char *scan_conversion(const char *at, struct conversion *c,
                                          struct sources *sources) {
  *c = (struct conversion){.precision = -1};
  *sources = (struct sources){.value = NEXT};
  if (*at <= '9') {
    sources->value = scan_source(&at);
    for (int flag; (flag = flag_for(*at)) >= 0; at++) c->flags |= flag;
    if (*at == '*')
      at++, sources->width = scan_source(&at);
    else
      c->width = scan_number(&at);
    if (*at == '.') {
      if (*++at == '*')
        at++, sources->precision = scan_source(&at);
      else
        c->precision = scan_number(&at);
    }
  }
  c->length = scan_length(&at);
  c->letter = *at;
  return at + (*at != 0);
}

static enum argument_type type_of(const struct conversion *c) {
  if (strchr("%m", c->letter)) return NO_ARGUMENT;
  if (strchr("aefg", c->letter | 32))
    return c->length == LONG_DOUBLE_LENGTH ? LONG_DOUBLE_ARGUMENT : DOUBLE_ARGUMENT;
  return strchr("sSpn", c->letter) || (c->length >= LONG_LENGTH && c->letter != 'c') ? WORD_ARGUMENT
                                                                                     : INT_ARGUMENT;
}

/* The bits of the next argument. */
ALWAYS_INLINE u128 read_argument(struct arguments *arguments, enum argument_type type) {
  union float_bits value = {0};
  switch (type) {
  case DOUBLE_ARGUMENT: value.binary64 = va_arg(arguments->list, double); return (u64)value.bits;
  case LONG_DOUBLE_ARGUMENT:
    value.long_double = va_arg(arguments->list, long double);
    return value.bits;
  case WORD_ARGUMENT: return va_arg(arguments->list, u64);
  default: return va_arg(arguments->list, unsigned);
  }
}

ALWAYS_INLINE u128 fetch(struct arguments *arguments, int source, enum argument_type type) {
  return unlikely(source != NEXT) ? arguments->numbered[source] : read_argument(arguments, type);
}

static NOINLINE bool read_numbered(struct arguments *arguments, const char *format,
                                   u128 values[NL_ARGMAX + 1]) {
  u8 types[NL_ARGMAX + 1] = {0};
  int last = 0;
  while ((format = strchr(format, '%'))) {
    struct conversion c;
    struct sources sources;
    format = scan_conversion(format + 1, &c, &sources);
    int numbers[] = {sources.width, sources.precision, type_of(&c) ? sources.value : 0};
    for (int i = 0; i < 3; i++) {
      if (numbers[i] == NEXT || numbers[i] > NL_ARGMAX) return false;
      types[numbers[i]] = i < 2 ? INT_ARGUMENT : type_of(&c);
      if (numbers[i] > last) last = numbers[i];
    }
  }
  for (int i = 1; i <= last; i++) values[i] = read_argument(arguments, types[i]);
  arguments->numbered = values;
  return true;
}

static void format_integer(struct sink *sink, const struct conversion *c, u64 value,
                           bool negative) {
  char digits[64], *end = digits + sizeof digits, *first = end, prefix[2] = {'0', c->letter};
  size_t prefix_size = 0;
  if (c->letter == 'd' || c->letter == 'i' || c->letter == 'u') {
    if (c->letter != 'u') prefix_size = (prefix[0] = sign_of(negative, c->flags)) != 0;
    if (value || c->precision) first = __format_decimal(end, value);
  } else {
    int bits = c->letter == 'o' ? 3 : (c->letter | 32) == 'x' ? 4 : 1;
    const char *alphabet = c->letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    for (u64 left = value; left; left >>= bits) *--first = alphabet[left & ((1 << bits) - 1)];
    if ((!value && c->precision) || (c->flags & ALTERNATE && bits == 3)) *--first = '0';
    if (c->flags & ALTERNATE && bits != 3 && value) prefix_size = 2;
  }
  long size = end - first, zeros = c->precision > size ? c->precision - size : 0;
  long after = begin_field(sink, c->precision < 0 ? c->flags : c->flags & ~ZERO_PAD, c->width,
                           prefix, prefix_size, zeros + size);
  emit_repeated(sink, '0', zeros);
  emit(sink, first, size);
  emit_repeated(sink, ' ', after);
}

static void format_bytes(struct sink *sink, const struct conversion *c, const char *text,
                         size_t size) {
  long after = begin_field(sink, c->flags & LEFT, c->width, NULL, 0, size);
  emit(sink, text, size);
  emit_repeated(sink, ' ', after);
}

/* Encodes the next character of a wide or a multibyte string for the sink. Returns its size, 0 at
 * the end, or -1. */
static int recode(const struct sink *sink, const void **text, bool text_is_wide, char bytes[4]) {
  wchar_t wide;
  int size = text_is_wide ? (wide = *(const wchar_t *)*text, (int)sizeof wide)
                          : __decode_character(*text, 4, &wide, locale_is_utf8());
  if (size < 0) return -1;
  *text = (const char *)*text + size;
  return wide ? __encode_character(bytes, wide, sink->wide || locale_is_utf8()) : 0;
}

/* A string that must be converted: once to measure it, and once to emit it. */
static NOINLINE void format_recoded(struct sink *sink, const struct conversion *c, const void *text,
                                    bool text_is_wide) {
  char bytes[4];
  size_t limit = c->precision < 0 ? SIZE_MAX : (size_t)c->precision, length = 0, characters = 0;
  for (const void *at = text; length < limit; characters++) {
    int size = recode(sink, &at, text_is_wide, bytes);
    if (size < 0) return errno = EILSEQ, (void)(sink->failed = true);
    size_t units = sink->wide ? 1 : size;
    if (!size || units > limit - length) break;
    length += units;
  }
  long after = begin_field(sink, c->flags & LEFT, c->width, NULL, 0, length);
  while (characters--) emit(sink, bytes, recode(sink, &text, text_is_wide, bytes));
  emit_repeated(sink, ' ', after);
}

static void format_string(struct sink *sink, const struct conversion *c, const char *text,
                          bool text_is_wide) {
  if (!text) text = (unsigned)c->precision < 6 ? "" : "(null)", text_is_wide = false;
  if (text_is_wide || sink->wide)
    format_recoded(sink, c, text, text_is_wide);
  else
    format_bytes(sink, c, text, c->precision < 0 ? strlen(text) : __strnlen(text, c->precision));
}

static size_t count_so_far(struct sink *sink) {
  if (sink->wide) sink->drain(sink);
  return sink->count + (sink->wide ? 0 : sink->at - sink->start);
}

/* Returns false if the letter means nothing. */
ALWAYS_INLINE bool convert(struct sink *sink, struct conversion *c, struct arguments *arguments,
                           int source) {
  u64 value;
  switch (c->letter) {
  case 'd':
  case 'i':
  case 'u':
  case 'o':
  case 'x':
  case 'X':
  case 'b':
  case 'B': {
    int unused_bits = c->length == PLAIN_LENGTH   ? 32
                      : c->length >= LONG_LENGTH  ? 0
                      : c->length == SHORT_LENGTH ? 48
                                                  : 56;
    value = (u64)fetch(arguments, source, unused_bits ? INT_ARGUMENT : WORD_ARGUMENT)
            << unused_bits;
    bool negative = (long)value < 0 && (c->letter == 'd' || c->letter == 'i');
    format_integer(sink, c, (negative ? -value : value) >> unused_bits, negative);
    return true;
  }
  case 's':
  case 'S':
    value = fetch(arguments, source, WORD_ARGUMENT);
    format_string(sink, c, (const char *)value, c->length == LONG_LENGTH || c->letter == 'S');
    return true;
  case 'a':
  case 'A':
  case 'e':
  case 'E':
  case 'f':
  case 'F':
  case 'g':
  case 'G':
    __format_float(sink, c,
                   fetch(arguments, source,
                         c->length == LONG_DOUBLE_LENGTH ? LONG_DOUBLE_ARGUMENT : DOUBLE_ARGUMENT));
    return true;
  case 'c':
  case 'C':
    value = fetch(arguments, source, INT_ARGUMENT);
    c->precision = -1;
    if (value && (c->length == LONG_LENGTH || c->letter == 'C'))
      format_recoded(sink, c, (wchar_t[]){value, 0}, true);
    else if (value && sink->wide)
      format_recoded(sink, c, (char[]){value, 0}, false);
    else
      format_bytes(sink, c, &(char){value}, 1);
    return true;
  case 'p':
    c->letter = 'x', c->flags |= ALTERNATE;
    if ((value = fetch(arguments, source, WORD_ARGUMENT)))
      format_integer(sink, c, value, false);
    else
      format_bytes(sink, c, "(nil)", 5);
    return true;
  case 'n':
    store_integer((void *)(u64)fetch(arguments, source, WORD_ARGUMENT), c->length,
                  count_so_far(sink));
    return true;
  case 'm': format_string(sink, c, strerror(errno), false); return true;
  case '%': emit(sink, "%", 1); return true;
  default: return false;
  }
}

int __format(struct sink *sink, const char *format, va_list list) {
  struct arguments arguments;
  u128 numbered[NL_ARGMAX + 1];
  va_copy(arguments.list, list);
  arguments.numbered = NULL;
  while (*format && !sink->failed) {
    const char *start = format;
    if (*format != '%') {
      while (*++format && *format != '%' && format - start < 8) {
      }
      if (*format && *format != '%') format = __strchrnul(format, '%');
      emit(sink, start, format - start);
      continue;
    }

    struct conversion c;
    struct sources sources;
    format = scan_conversion(format + 1, &c, &sources);
    bool is_numbered = sources.value > 0 || sources.width > 0 || sources.precision > 0;
    if (unlikely(!c.letter || (is_numbered && !arguments.numbered &&
                               !read_numbered(&arguments, start, numbered)))) {
      errno = EINVAL, sink->failed = true;
      break;
    }
    if (sources.width) {
      long width = (int)fetch(&arguments, sources.width, INT_ARGUMENT);
      if (width < 0) c.flags |= LEFT, width = -width;
      c.width = min_size(width, INT_MAX);
    }
    if (sources.precision) c.precision = (int)fetch(&arguments, sources.precision, INT_ARGUMENT);
    if (!convert(sink, &c, &arguments, sources.value)) emit(sink, start, format - start);
    if (unlikely(sink->count > INT_MAX)) break;
  }
  va_end(arguments.list);
  size_t count = count_so_far(sink);
  return sink->failed ? -1 : count > INT_MAX ? fail(EOVERFLOW) : (int)count;
}
