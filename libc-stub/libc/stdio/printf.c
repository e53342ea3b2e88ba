/* The printf functions: each is a sink for the engine in format.c. */
#include "stdio/format.h"
#include "stdio/stream.h"
#include "stdio/variadic.h"

/* Gathers text, so that an unbuffered stream gets one write per call. */
struct stream_sink {
  struct sink sink;
  FILE *stream;
  char window[2048];
};

static void drain_to_stream(struct sink *sink) {
  size_t size = sink->at - sink->start;
  if (!sink->failed && size &&
      write_stream(((struct stream_sink *)sink)->stream, sink->start, size) < size)
    sink->failed = true;
  sink->count += size;
  sink->at = sink->start;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
  struct stream_sink out;
  out.sink = (struct sink){
      out.window, out.window, out.window + sizeof out.window, drain_to_stream, 0, false, false};
  out.stream = stream;
  lock_stream(stream);
  int length = __format(&out.sink, format, arguments);
  out.sink.failed = false;
  drain_to_stream(&out.sink);
  unlock_stream(stream);
  return out.sink.failed ? -1 : length;
}

/* What does not fit the string is only counted. */
struct string_sink {
  struct sink sink;
  char overflow[128];
};

static void discard(struct sink *sink) {
  struct string_sink *string = (struct string_sink *)sink;
  sink->count += sink->at - sink->start;
  sink->start = sink->at = string->overflow;
  sink->end = string->overflow + sizeof string->overflow;
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
  struct string_sink out;
  char *end = size ? text + min_size(size - 1, INT_MAX) : text;
  out.sink = (struct sink){text, text, end, discard, 0, false, false};
  int length = __format(&out.sink, format, arguments);
  if (size) *(out.sink.start == text ? out.sink.at : end) = 0;
  return length;
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int vsprintf(char *text, const char *format, va_list arguments) {
  return vsnprintf(text, SIZE_MAX, format, arguments);
}
int printf(const char *format, ...) { FORWARD(format, vfprintf(stdout, format, arguments)); }
int fprintf(FILE *stream, const char *format, ...) {
  FORWARD(format, vfprintf(stream, format, arguments));
}
int sprintf(char *text, const char *format, ...) {
  FORWARD(format, vsnprintf(text, SIZE_MAX, format, arguments));
}
int snprintf(char *text, size_t size, const char *format, ...) {
  FORWARD(format, vsnprintf(text, size, format, arguments));
}
