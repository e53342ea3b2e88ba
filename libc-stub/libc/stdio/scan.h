/* The engine behind the scanf family. */
#pragma once
#include "stdio/stream.h"
#include <wchar.h>

/* Input with one character of lookahead: a string, a stream, or either of them wide. */
struct source {
  const u8 *text;
  FILE *stream;
  /* If set, these read wide characters from `wide_text` or `stream`; the format is UTF-8. */
  int (*get_wide)(struct source *);
  void (*unget_wide)(struct source *, int);
  const wchar_t *wide_text;
  size_t consumed;
};

int __scan(struct source *, const char *format, va_list);
