/* What shell patterns and regular expressions share: characters and bracket expressions. */
#pragma once
#include "text/encoding.h"
#include <wctype.h>

/* Reads a character of at most `size` bytes. A byte that starts none stands for itself. */
ALWAYS_INLINE u32 read_character(const char **text, size_t size, bool utf8) {
  wchar_t c = (u8) * *text;
  int length = c < 0x80 ? 1 : __decode_character(*text, size, &c, utf8);
  if (length < 0) c = ESCAPED_BYTES + (u8) * *text, length = 1;
  *text += length;
  return c;
}

enum { BRACKET_UTF8 = 1, BRACKET_FOLDS_CASE = 2, BRACKET_BANG_NEGATES = 4, BRACKET_ESCAPES = 8 };

struct bracket_match {
  /* Just after the closing bracket. */
  const char *end;
  bool matches, negated;
  /* 0, or the REG_ code for what is wrong with the expression. */
  int error;
};

/* Tests `c` against the expression that starts after its '['. */
struct bracket_match __match_bracket(const char *expression, u32 c, int flags);
