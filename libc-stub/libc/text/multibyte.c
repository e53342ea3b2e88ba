/* Conversion between multibyte and wide text. */
#include "text/encoding.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

/* A state counts the bytes of an unfinished character in `__partial`, or is this, with the other
 * half of a surrogate pair there. */
enum { HALF_A_PAIR = -1 };

size_t __ctype_get_mb_cur_max(void) { return locale_is_utf8() ? 4 : 1; }
int mbsinit(const mbstate_t *state) { return !state || !state->__state; }

size_t mbrtowc(wchar_t *result, const char *text, size_t size, mbstate_t *state) {
  static mbstate_t own;
  if (!state) state = &own;
  if (!text) result = NULL, text = "", size = 1;
  char *bytes = (char *)&state->__partial;
  wchar_t wide;
  int length = INCOMPLETE;
  size_t used = 0;
  while (length == INCOMPLETE && used < size) {
    bytes[state->__state++ & 3] = text[used++];
    length = __decode_character(bytes, state->__state, &wide, locale_is_utf8());
  }
  if (length == INCOMPLETE) return length;
  state->__state = 0;
  if (length == ILLEGAL) return fail(EILSEQ);
  if (result) *result = wide;
  return wide ? used : 0;
}

size_t wcrtomb(char *text, wchar_t wide, UNUSED mbstate_t *state) {
  int size = text ? __encode_character(text, wide, locale_is_utf8()) : 1;
  return size < 0 ? fail(EILSEQ) : size;
}

size_t mbrlen(const char *text, size_t size, mbstate_t *state) {
  static mbstate_t own;
  return mbrtowc(NULL, text, size, state ? state : &own);
}
ALIAS(__mbrlen, mbrlen);

int mbtowc(wchar_t *result, const char *text, size_t size) {
  int length = mbrtowc(result, text, size, &(mbstate_t){0});
  return length < 0 ? fail(EILSEQ) : length;
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }
int wctomb(char *text, wchar_t wide) { return text ? (int)wcrtomb(text, wide, NULL) : 0; }

wint_t btowc(int byte) {
  wchar_t wide;
  return byte != EOF && __decode_character(&(char){byte}, 1, &wide, locale_is_utf8()) == 1
             ? (wint_t)wide
             : WEOF;
}

int wctob(wint_t wide) {
  char bytes[4];
  return __encode_character(bytes, wide, locale_is_utf8()) == 1 ? (u8)bytes[0] : EOF;
}

static size_t widen(wchar_t *to, const char **from, size_t size, size_t capacity,
                    mbstate_t *state) {
  static mbstate_t own;
  if (!state) state = &own;
  // Only measuring changes neither the state nor the source.
  mbstate_t scratch = *state;
  const char *at = *from;
  size_t count = 0;
  for (; (!to || count < capacity) && size; count++) {
    long length = mbrtowc(to ? to + count : NULL, at, size, to ? state : &scratch);
    if (length <= 0) {
      at = length == 0 ? NULL : length == INCOMPLETE ? at + size : at;
      if (length == ILLEGAL) count = -1;
      break;
    }
    at += length, size -= length;
  }
  if (to) *from = at;
  return count;
}
ALIAS(mbsnrtowcs, widen);

static size_t narrow(char *to, const wchar_t **from, size_t size, size_t capacity,
                     mbstate_t *state) {
  const wchar_t *at = *from;
  size_t count = 0;
  for (; size && (!to || count < capacity); size--, at++) {
    char bytes[4];
    size_t length = wcrtomb(bytes, *at, state);
    if (length == (size_t)-1) count = -1;
    if (length == (size_t)-1 || (to && length > capacity - count)) break;
    if (to) memcpy(to + count, bytes, length);
    if (!*at) {
      at = NULL;
      break;
    }
    count += length;
  }
  if (to) *from = at;
  return count;
}
ALIAS(wcsnrtombs, narrow);

size_t mbsrtowcs(wchar_t *to, const char **from, size_t capacity, mbstate_t *state) {
  return widen(to, from, SIZE_MAX, capacity, state);
}
size_t wcsrtombs(char *to, const wchar_t **from, size_t capacity, mbstate_t *state) {
  return narrow(to, from, SIZE_MAX, capacity, state);
}
size_t mbstowcs(wchar_t *to, const char *from, size_t capacity) {
  return widen(to, &from, SIZE_MAX, capacity, &(mbstate_t){0});
}
size_t wcstombs(char *to, const wchar_t *from, size_t capacity) {
  return narrow(to, &from, SIZE_MAX, capacity, NULL);
}

size_t mbrtoc32(char32_t *result, const char *text, size_t size, mbstate_t *state) {
  static mbstate_t own;
  return mbrtowc((wchar_t *)result, text, size, state ? state : &own);
}

size_t c32rtomb(char *text, char32_t c, mbstate_t *state) { return wcrtomb(text, c, state); }

size_t mbrtoc16(char16_t *result, const char *text, size_t size, mbstate_t *state) {
  static mbstate_t own;
  if (!state) state = &own;
  if (!text) result = NULL;
  wchar_t wide = state->__partial;
  long length = -3;
  if (state->__state == HALF_A_PAIR)
    state->__state = 0;
  else if ((length = mbrtowc(&wide, text, size, state)) < 0)
    return length;
  if (length > 0 && wide > 0xffff) {
    *state = (mbstate_t){HALF_A_PAIR, 0xdc00 | (wide & 0x3ff)};
    wide = 0xd800 | (wide - 0x10000) >> 10;
  }
  if (result) *result = wide;
  return length;
}

size_t c16rtomb(char *text, char16_t c, mbstate_t *state) {
  static mbstate_t own;
  if (!state) state = &own;
  bool pending = state->__state == HALF_A_PAIR;
  state->__state = 0;
  if (!text) return 1;
  if (pending)
    return c >> 10 == 0xdc00 >> 10
               ? wcrtomb(text, 0x10000 + (state->__partial << 10 | (c & 0x3ff)), state)
               : (size_t)fail(EILSEQ);
  if (c >> 10 != 0xd800 >> 10) return wcrtomb(text, c, state);
  *state = (mbstate_t){HALF_A_PAIR, c & 0x3ff};
  return 0;
}
