/* Locales and their two encodings.
 *
 * In C.UTF-8 text is UTF-8. In C every byte is a character; those above ASCII stand for the lone
 * surrogates U+DC80 to U+DCFF, so they convert both ways but belong to no class. */
#pragma once
#include "internal.h"

/* A bit per category, set if it is C.UTF-8 rather than C. */
struct __locale {
  unsigned utf8_categories;
};
extern struct __locale __global_locale;

ALWAYS_INLINE struct __locale *current_locale(void) {
  return __self.locale ? __self.locale : &__global_locale;
}
/* LC_CTYPE is category 0. */
ALWAYS_INLINE bool locale_is_utf8(void) { return current_locale()->utf8_categories & 1; }

enum { ILLEGAL = -1, INCOMPLETE = -2, ESCAPED_BYTES = 0xdc00 };

/* Returns the character's size, ILLEGAL or INCOMPLETE. Reads no further than it must. */
int __decode_character(const char *bytes, size_t size, wchar_t *wide, bool utf8);
/* Returns the size, at most 4, or ILLEGAL. */
int __encode_character(char *bytes, u32 wide, bool utf8);
