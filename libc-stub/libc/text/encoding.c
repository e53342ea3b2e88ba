/* UTF-8, and the locale in force. */
#include "text/encoding.h"

struct __locale __global_locale;

int __decode_character(const char *text, size_t size, wchar_t *wide, bool utf8) {
  const u8 *bytes = (const u8 *)text;
  if (!size) return INCOMPLETE;
  u32 lead = bytes[0];
  if (lead < 0x80 || !utf8) return *wide = lead < 0x80 ? lead : ESCAPED_BYTES + lead, 1;
  if (lead < 0xc2 || lead > 0xf4) return ILLEGAL;

  // The second byte's range excludes overlong forms, surrogates and what lies past U+10FFFF.
  size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  u32 lowest = lead == 0xe0   ? 0xa0
               : lead == 0xf0 ? 0x90
                              : 0x80,
      highest = lead == 0xed   ? 0x9f
                : lead == 0xf4 ? 0x8f
                               : 0xbf;
  u32 value = lead & 0x7f >> length;
  for (size_t i = 1; i < length; i++, lowest = 0x80, highest = 0xbf) {
    if (i == size) return INCOMPLETE;
    if (bytes[i] < lowest || bytes[i] > highest) return ILLEGAL;
    value = value << 6 | (bytes[i] & 0x3f);
  }
  *wide = value;
  return length;
}

int __encode_character(char *bytes, u32 wide, bool utf8) {
  if (wide < 0x80 || (!utf8 && wide - (ESCAPED_BYTES + 0x80) < 0x80)) return *bytes = wide, 1;
  if (!utf8 || wide > 0x10ffff || wide - 0xd800 < 0x800) return ILLEGAL;
  int length = wide < 0x800 ? 2 : wide < 0x10000 ? 3 : 4;
  for (int i = length - 1; i; i--, wide >>= 6) bytes[i] = 0x80 | (wide & 0x3f);
  bytes[0] = 0xff00 >> length | wide;
  return length;
}
