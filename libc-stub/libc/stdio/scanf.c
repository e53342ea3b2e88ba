/* The scanf functions.
 *
 * A number is gathered for as long as it could still be one, then converted by strtol or strtod. */
#include "stdio/scan.h"
#include "stdio/format.h"
#include "stdio/variadic.h"
#include "text/encoding.h"
#include <stdlib.h>

enum outcome { MATCHED, MISMATCH, END_OF_INPUT };

ALWAYS_INLINE int get(struct source *source) {
  int c = source->text       ? (*source->text ? *source->text++ : EOF)
          : source->get_wide ? source->get_wide(source)
                             : get_byte(source->stream);
  source->consumed += c != EOF;
  return c;
}

ALWAYS_INLINE void unget(struct source *source, int c) {
  if (c == EOF) return;
  source->consumed--;
  if (source->text)
    source->text--;
  else if (source->get_wide)
    source->unget_wide(source, c);
  else
    source->stream->read_at--;
}

static void skip_space(struct source *source) {
  int c;
  do c = get(source);
  while (is_space(c));
  unget(source, c);
}

/* An input item as it is gathered. */
struct item {
  struct source *source;
  /* The lookahead, which is EOF once the field width is used up. */
  int next;
  size_t width, size, capacity;
  char *bytes;
  bool allocated, out_of_memory;
};

ALWAYS_INLINE void advance(struct item *item) {
  item->next = item->width ? item->width--, get(item->source) : EOF;
}

static NOINLINE bool grow(struct item *item) {
  size_t capacity = 2 * item->capacity + 32;
  char *larger = realloc(item->allocated ? item->bytes : NULL, capacity);
  if (!larger) return item->out_of_memory = true, false;
  if (!item->allocated) memcpy(larger, item->bytes, item->size);
  item->bytes = larger, item->capacity = capacity, item->allocated = true;
  return true;
}

ALWAYS_INLINE void append(struct item *item, char byte) {
  if (item->size < item->capacity || grow(item)) item->bytes[item->size++] = byte;
}

/* Accepts the lookahead if `wanted`. */
ALWAYS_INLINE bool take_if(struct item *item, bool wanted) {
  if (wanted) append(item, item->next), advance(item);
  return wanted;
}

static bool take_letter(struct item *item, char lower) {
  return take_if(item, to_lower(item->next) == lower);
}
static void take_sign(struct item *item) { take_if(item, item->next == '+' || item->next == '-'); }

static bool take_word(struct item *item, const char *word) {
  while (*word && take_letter(item, *word)) word++;
  return !*word;
}

static bool take_digits(struct item *item, unsigned base) {
  size_t before = item->size;
  while (take_if(item, digit_value(item->next) < base)) {
  }
  return item->size > before;
}

/* Returns the base, or 0 if there is no number. */
static int gather_integer(struct item *item, int base) {
  take_sign(item);
  bool zero = base != 10 && take_letter(item, '0');
  if (zero && (base == 0 || base == 16) && take_letter(item, 'x')) base = 16;
  if (zero && base == 2 && to_lower(item->next) == 'b') advance(item);
  if (base == 0) base = zero ? 8 : 10;
  return take_digits(item, base) || zero ? base : 0;
}

static bool gather_float(struct item *item) {
  take_sign(item);
  if (take_letter(item, 'i'))
    return take_word(item, "nf") && (!take_letter(item, 'i') || take_word(item, "nity"));
  if (take_letter(item, 'n')) {
    if (!take_word(item, "an")) return false;
    if (!take_letter(item, '(')) return true;
    while (take_digits(item, 36) || take_letter(item, '_')) {
    }
    return take_letter(item, ')');
  }
  bool any = take_letter(item, '0'), hexadecimal = any && take_letter(item, 'x');
  any = take_digits(item, hexadecimal ? 16 : 10) || (any && !hexadecimal);
  if (take_letter(item, '.')) any |= take_digits(item, hexadecimal ? 16 : 10);
  if (any && take_letter(item, hexadecimal ? 'p' : 'e')) take_sign(item), take_digits(item, 10);
  return any;
}

/* `to` is null if the assignment is suppressed. */
static enum outcome scan_number(struct item *item, char letter, enum length length, void *to) {
  char usual[80];
  item->bytes = usual, item->capacity = sizeof usual;
  int base = letter == 'd' || letter == 'u'          ? 10
             : letter == 'i'                         ? 0
             : letter == 'o'                         ? 8
             : letter == 'b'                         ? 2
             : (letter | 32) == 'x' || letter == 'p' ? 16
                                                     : -1;
  bool matched = letter == 'p' && item->next == '(' ? take_word(item, "(nil)")
                 : base < 0                         ? gather_float(item)
                                                    : (base = gather_integer(item, base)) != 0;
  append(item, 0);
  matched &= !item->out_of_memory;
  if (matched && to) {
    if (letter == 'd' || letter == 'i')
      store_integer(to, length, strtol(item->bytes, NULL, base));
    else if (base > 0)
      store_integer(to, letter == 'p' ? LONG_LENGTH : length, strtoul(item->bytes, NULL, base));
    else if (length == LONG_DOUBLE_LENGTH)
      *(long double *)to = strtold(item->bytes, NULL);
    else if (length == LONG_LENGTH)
      *(double *)to = strtod(item->bytes, NULL);
    else
      *(float *)to = strtof(item->bytes, NULL);
  }
  if (item->allocated) free(item->bytes);
  item->bytes = NULL;
  return matched ? MATCHED : MISMATCH;
}

static int next_in_format(const char **format, bool wide) {
  wchar_t c = (u8) * *format;
  *format += wide ? __decode_character(*format, 4, &c, true) : 1;
  return c;
}

/* Whether `c` is in the scanset that spans [set, end). */
static bool in_set(const char *set, const char *end, int c, bool wide) {
  bool inverted = *set == '^';
  for (set += inverted; set < end;) {
    int first = next_in_format(&set, wide), last = first;
    if (*set == '-' && set + 1 < end && (u8)set[1] >= min_size(first, 0x80))
      set++, last = next_in_format(&set, wide);
    if (first <= c && c <= last) return !inverted;
  }
  return inverted;
}

/* Appends a character, converting it if one of the source and the target is wide. */
static bool append_character(struct item *item, int c, bool target_is_wide, mbstate_t *state) {
  wchar_t wide = c;
  char bytes[4] = {c};
  long size = 1;
  if (target_is_wide) {
    if (!item->source->get_wide && (size = mbrtowc(&wide, bytes, 1, state)) < 0) return size == -2;
    memcpy(bytes, &wide, size = sizeof wide);
  } else if (item->source->get_wide && (size = wcrtomb(bytes, wide, state)) < 0) {
    return false;
  }
  for (long i = 0; i < size; i++) append(item, bytes[i]);
  return true;
}

/* %c, %s or %[. With `allocates`, `to` receives the address of the text. */
static enum outcome scan_text(struct item *item, char letter, const char *set, const char *set_end,
                              bool target_is_wide, bool allocates, void *to) {
  bool source_is_wide = item->source->get_wide, converts = target_is_wide || source_is_wide,
       ok = true, any = false;
  mbstate_t state = {0};
  if (!allocates) item->bytes = to, item->capacity = SIZE_MAX;
  for (; ok && item->next != EOF; advance(item), any = true) {
    if (letter == 's' ? is_space(item->next)
                      : letter == '[' && !in_set(set, set_end, item->next, source_is_wide))
      break;
    if (to && converts)
      ok = append_character(item, item->next, target_is_wide, &state);
    else if (to)
      append(item, item->next);
    // The width counts characters, not their bytes.
    item->width += converts && !mbsinit(&state);
  }
  if (any && to && letter != 'c') append_character(item, 0, target_is_wide, &state);
  ok &= any && !item->out_of_memory;
  if (ok && allocates && to)
    *(char **)to = item->bytes;
  else if (item->allocated)
    free(item->bytes);
  return ok ? MATCHED : MISMATCH;
}

static size_t scan_decimal(const char **format) {
  size_t value = 0;
  while (is_digit(**format)) value = min_size(value * 10 + (*(*format)++ - '0'), INT_MAX);
  return value;
}

static void *numbered_argument(va_list all, size_t number) {
  va_list arguments;
  va_copy(arguments, all);
  void *argument;
  do argument = va_arg(arguments, void *);
  while (--number);
  va_end(arguments);
  return argument;
}

/* Performs the conversion that follows a '%'. */
static enum outcome convert(struct source *source, const char **format, va_list *arguments,
                            int *assigned) {
  const char *at = *format;
  size_t number = scan_decimal(&at);
  if (*at == '$')
    at++;
  else
    at = *format, number = 0;
  bool suppressed = false;
  for (; *at == '*' || *at == '\''; at++) suppressed |= *at == '*';
  size_t width = scan_decimal(&at);
  bool allocates = *at == 'm';
  at += allocates;
  enum length length = scan_length(&at);
  char letter = *at++;
  if (letter == 'C' || letter == 'S') letter |= 32, length = LONG_LENGTH;
  if (!letter || !strchr("diuoxXbpaAeEfFgGcs[n", letter)) return MISMATCH;
  const char *set = at;
  if (letter == '[') {
    at += *at == '^';
    if (!*at || !(at = strchr(at + 1, ']'))) return MISMATCH;
    at++;
  }
  *format = at;

  void *to = suppressed ? NULL
             : number   ? numbered_argument(*arguments, number)
                        : va_arg(*arguments, void *);
  if (letter == 'n') {
    if (to) store_integer(to, length, source->consumed);
    return MATCHED;
  }
  if (letter != 'c' && letter != '[') skip_space(source);
  struct item item = {.source = source, .width = width ? width : letter == 'c' ? 1 : SIZE_MAX};
  advance(&item);
  if (item.next == EOF) return END_OF_INPUT;
  enum outcome outcome =
      letter == 'c' || letter == 's' || letter == '['
          ? scan_text(&item, letter, set, at - 1, length == LONG_LENGTH, allocates, to)
          : scan_number(&item, letter, length, to);
  unget(source, item.next);
  *assigned += outcome == MATCHED && to;
  return outcome;
}

int __scan(struct source *source, const char *format, va_list list) {
  va_list arguments;
  va_copy(arguments, list);
  int assigned = 0;
  enum outcome outcome = MATCHED;
  if (source->stream) lock_stream(source->stream);
  while (*format && outcome == MATCHED) {
    int expected = next_in_format(&format, source->get_wide);
    if (is_space(expected)) {
      skip_space(source);
    } else if (expected == '%' && *format != '%') {
      outcome = convert(source, &format, &arguments, &assigned);
    } else {
      if (expected == '%') format++, skip_space(source);
      int c = get(source);
      if (c != expected) unget(source, c), outcome = c == EOF ? END_OF_INPUT : MISMATCH;
    }
  }
  if (source->stream) unlock_stream(source->stream);
  va_end(arguments);
  return outcome == END_OF_INPUT && !assigned ? EOF : assigned;
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
  return __scan(&(struct source){.stream = stream}, format, arguments);
}
int vsscanf(const char *text, const char *format, va_list arguments) {
  return __scan(&(struct source){.text = (const u8 *)text}, format, arguments);
}
int vscanf(const char *format, va_list arguments) { return vfscanf(stdin, format, arguments); }
int scanf(const char *format, ...) { FORWARD(format, vfscanf(stdin, format, arguments)); }
int fscanf(FILE *stream, const char *format, ...) {
  FORWARD(format, vfscanf(stream, format, arguments));
}
int sscanf(const char *text, const char *format, ...) {
  FORWARD(format, vsscanf(text, format, arguments));
}

/* The names that glibc's headers use. */
ALIAS(__isoc99_vfscanf, vfscanf);
ALIAS(__isoc99_vsscanf, vsscanf);
ALIAS(__isoc99_vscanf, vscanf);
ALIAS(__isoc99_scanf, scanf);
ALIAS(__isoc99_fscanf, fscanf);
ALIAS(__isoc99_sscanf, sscanf);
