/* Wide-character input and output.
 *
 * A wide stream is a byte stream in the locale's encoding. wprintf and wscanf turn their format
 * into UTF-8 and use the engines of printf and scanf. */
#include "stdio/format.h"
#include "stdio/scan.h"
#include "stdio/variadic.h"
#include "text/encoding.h"
#include <stdlib.h>

int fwide(FILE *stream, int mode) {
  lock_stream(stream);
  if (!stream->orientation) stream->orientation = stream->flags & (READING | WRITING) ? -1 : mode;
  mode = stream->orientation;
  unlock_stream(stream);
  return (mode > 0) - (mode < 0);
}

static wint_t encoding_error(FILE *stream) {
  stream->flags |= HAS_ERROR;
  errno = EILSEQ;
  return WEOF;
}

wint_t fgetwc(FILE *stream) {
  char bytes[4];
  wchar_t wide = WEOF;
  lock_stream(stream);
  stream->orientation = 1;
  for (int count = 0, size = INCOMPLETE; size == INCOMPLETE;) {
    int byte = get_byte(stream);
    if (byte == EOF && !count) break;
    bytes[count++] = byte;
    size = byte == EOF ? ILLEGAL : __decode_character(bytes, count, &wide, locale_is_utf8());
    if (size == ILLEGAL) wide = encoding_error(stream);
  }
  unlock_stream(stream);
  return wide;
}
ALIAS(getwc, fgetwc);
wint_t getwchar(void) { return fgetwc(stdin); }

wint_t ungetwc(wint_t wide, FILE *stream) {
  char bytes[4];
  int size = __encode_character(bytes, wide, locale_is_utf8());
  if (size < 0) return WEOF;
  lock_stream(stream);
  while (size && __unget_byte(stream, (u8)bytes[size - 1]) != EOF) size--;
  unlock_stream(stream);
  return size ? WEOF : wide;
}

wint_t fputwc(wchar_t wide, FILE *stream) {
  char bytes[4];
  int size = __encode_character(bytes, wide, locale_is_utf8());
  lock_stream(stream);
  stream->orientation = 1;
  wint_t result = size < 0                                           ? encoding_error(stream)
                  : write_stream(stream, bytes, size) < (size_t)size ? WEOF
                                                                     : (wint_t)wide;
  unlock_stream(stream);
  return result;
}
ALIAS(putwc, fputwc);
wint_t putwchar(wchar_t wide) { return fputwc(wide, stdout); }

wchar_t *fgetws(wchar_t *line, int size, FILE *stream) {
  int length = 0;
  wint_t wide = 0;
  lock_stream(stream);
  while (length < size - 1 && wide != '\n' && (wide = fgetwc(stream)) != WEOF)
    line[length++] = wide;
  bool failed = size < 1 || (wide == WEOF && (!length || !feof(stream)));
  unlock_stream(stream);
  if (failed) return NULL;
  line[length] = 0;
  return line;
}

int fputws(const wchar_t *text, FILE *stream) {
  lock_stream(stream);
  while (*text && fputwc(*text, stream) != WEOF) text++;
  unlock_stream(stream);
  return *text ? -1 : 1;
}

/* Returns a string to free, or null. */
static char *to_utf8(const wchar_t *format) {
  char *text = malloc(4 * wcslen(format) + 1), *at = text;
  for (int size; text; at += size) {
    if ((size = __encode_character(at, *format, true)) < 0) return free(text), fail_null(EILSEQ);
    if (!*format++) break;
  }
  return text;
}

/* Writes to the stream if there is one, else to the array. */
struct wide_sink {
  struct sink sink;
  FILE *stream;
  wchar_t *array;
  size_t capacity;
  char window[256];
};

static void drain_wide(struct sink *sink) {
  struct wide_sink *out = (struct wide_sink *)sink;
  char *at = sink->start;
  wchar_t wide;
  for (int size; (size = __decode_character(at, sink->at - at, &wide, true)) > 0; at += size) {
    if (out->stream)
      sink->failed |= fputwc(wide, out->stream) == WEOF;
    else if (sink->count < out->capacity)
      out->array[sink->count] = wide;
    sink->count++;
  }
  // The start of a character that the window split waits for its end.
  size_t left = min_size(sink->at - at, 3);
  sink->at = (char *)memmove(sink->start, at, left) + left;
}

static int print(struct wide_sink *out, const wchar_t *format, va_list arguments) {
  char *text = to_utf8(format);
  out->sink = (struct sink){
      out->window, out->window, out->window + sizeof out->window, drain_wide, 0, false, true};
  int length = text ? __format(&out->sink, text, arguments) : -1;
  free(text);
  return length;
}

int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments) {
  lock_stream(stream);
  int length = print(&(struct wide_sink){.stream = stream}, format, arguments);
  unlock_stream(stream);
  return length;
}

int vswprintf(wchar_t *text, size_t size, const wchar_t *format, va_list arguments) {
  struct wide_sink out = {.array = text, .capacity = size};
  int length = print(&out, format, arguments);
  if (size) text[min_size(out.sink.count, size - 1)] = 0;
  return length >= 0 && (size_t)length >= size ? fail(EOVERFLOW) : length;
}

int vwprintf(const wchar_t *format, va_list arguments) {
  return vfwprintf(stdout, format, arguments);
}
int wprintf(const wchar_t *format, ...) { FORWARD(format, vfwprintf(stdout, format, arguments)); }
int fwprintf(FILE *stream, const wchar_t *format, ...) {
  FORWARD(format, vfwprintf(stream, format, arguments));
}
int swprintf(wchar_t *text, size_t size, const wchar_t *format, ...) {
  FORWARD(format, vswprintf(text, size, format, arguments));
}

static int get_wide(struct source *source) {
  if (source->stream) return fgetwc(source->stream);
  return *source->wide_text ? (int)*source->wide_text++ : EOF;
}

static void unget_wide(struct source *source, int wide) {
  if (source->stream)
    ungetwc(wide, source->stream);
  else
    source->wide_text--;
}

static int scan(FILE *stream, const wchar_t *input, const wchar_t *format, va_list arguments) {
  struct source source = {
      .stream = stream, .wide_text = input, .get_wide = get_wide, .unget_wide = unget_wide};
  char *text = to_utf8(format);
  int assigned = text ? __scan(&source, text, arguments) : EOF;
  free(text);
  return assigned;
}

int vfwscanf(FILE *stream, const wchar_t *format, va_list arguments) {
  return scan(stream, NULL, format, arguments);
}
int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments) {
  return scan(NULL, text, format, arguments);
}
int vwscanf(const wchar_t *format, va_list arguments) {
  return scan(stdin, NULL, format, arguments);
}
int wscanf(const wchar_t *format, ...) { FORWARD(format, scan(stdin, NULL, format, arguments)); }
int fwscanf(FILE *stream, const wchar_t *format, ...) {
  FORWARD(format, scan(stream, NULL, format, arguments));
}
int swscanf(const wchar_t *text, const wchar_t *format, ...) {
  FORWARD(format, scan(NULL, text, format, arguments));
}
