/* Conversion between the Unicode encodings, Latin-1 and ASCII, one code point at a time. */
#include "text/encoding.h"
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff, UNICODE_END = 0x110000 };

struct encoding {
  /* Without punctuation. */
  char name[12];
  /* The first code point that it cannot hold. */
  u32 limit;
  u8 unit_size;
  bool big_endian;
  /* A byte order mark is yet to be read or written. */
  bool marked;
};

static const struct encoding encodings[] = {
    {"UTF8", UNICODE_END, 1, false, false},
    {"ASCII", 0x80, 1, false, false},
    {"USASCII", 0x80, 1, false, false},
    {"ANSIX341968", 0x80, 1, false, false},
    {"ISO88591", 0x100, 1, false, false},
    {"LATIN1", 0x100, 1, false, false},
    {"L1", 0x100, 1, false, false},
    {"UTF16", UNICODE_END, 2, false, true},
    {"UTF16LE", UNICODE_END, 2, false, false},
    {"UTF16BE", UNICODE_END, 2, true, false},
    {"UCS2", 0x10000, 2, false, false},
    {"UCS2LE", 0x10000, 2, false, false},
    {"UCS2BE", 0x10000, 2, true, false},
    {"UTF32", UNICODE_END, 4, false, true},
    {"UTF32LE", UNICODE_END, 4, false, false},
    {"UTF32BE", UNICODE_END, 4, true, false},
    {"UCS4", UNICODE_END, 4, true, false},
    {"UCS4LE", UNICODE_END, 4, false, false},
    {"UCS4BE", UNICODE_END, 4, true, false},
    {"WCHART", UNICODE_END, 4, false, false},
};

struct converter {
  struct encoding from, to;
  const struct encoding *initial_from, *initial_to;
  /* What //IGNORE and //TRANSLIT ask for: to drop what cannot be converted, or to put '?'. */
  bool drops, replaces;
};

static const struct encoding *find_encoding(const char *name) {
  char plain[sizeof encodings->name + 1] = "";
  size_t length = 0;
  for (; *name && *name != '/' && length < sizeof plain - 1; name++)
    if (digit_value(*name) < 36) plain[length++] = to_upper(*name);
  if (!length) return &encodings[!locale_is_utf8()];
  for (size_t i = 0; i < COUNT(encodings); i++)
    if (!strcmp(plain, encodings[i].name)) return &encodings[i];
  return NULL;
}

iconv_t iconv_open(const char *to_name, const char *from_name) {
  const struct encoding *from = find_encoding(from_name), *to = find_encoding(to_name);
  struct converter *converter = from && to ? malloc(sizeof *converter) : fail_null(EINVAL);
  if (!converter) return (iconv_t)-1;
  *converter = (struct converter){
      *from, *to, from, to, strcasestr(to_name, "IGNORE"), strcasestr(to_name, "TRANSLIT")};
  return converter;
}

int iconv_close(iconv_t converter) {
  return converter == (iconv_t)-1 ? fail(EBADF) : (free(converter), 0);
}

static u32 read_unit(const struct encoding *encoding, const char *bytes) {
  u32 unit = 0;
  for (int i = 0; i < encoding->unit_size; i++)
    unit = unit << 8 | (u8)bytes[encoding->big_endian ? i : encoding->unit_size - 1 - i];
  return unit;
}

static int write_unit(const struct encoding *encoding, char *bytes, u32 unit) {
  for (int i = 0; i < encoding->unit_size; i++, unit >>= 8)
    bytes[encoding->big_endian ? encoding->unit_size - 1 - i : i] = unit;
  return encoding->unit_size;
}

static bool is_utf8(const struct encoding *encoding) {
  return encoding->unit_size == 1 && encoding->limit == UNICODE_END;
}

/* Returns the size, ILLEGAL or INCOMPLETE. */
static int decode(const struct encoding *encoding, const char *bytes, size_t size, u32 *c) {
  if (is_utf8(encoding)) return __decode_character(bytes, size, (wchar_t *)c, true);
  if (size < encoding->unit_size) return INCOMPLETE;
  *c = read_unit(encoding, bytes);
  if (*c - 0xd800 >= 0x800) return *c < encoding->limit ? encoding->unit_size : ILLEGAL;
  if (*c >= 0xdc00 || encoding->unit_size != 2 || encoding->limit != UNICODE_END) return ILLEGAL;
  if (size < 4) return INCOMPLETE;
  u32 low = read_unit(encoding, bytes + 2) - 0xdc00;
  *c = 0x10000 + ((*c - 0xd800) << 10 | low);
  return low < 0x400 ? 4 : ILLEGAL;
}

static int encode(const struct encoding *encoding, char bytes[8], u32 c) {
  if (is_utf8(encoding)) return __encode_character(bytes, c, true);
  int size = encoding->marked ? write_unit(encoding, bytes, BYTE_ORDER_MARK) : 0;
  if (encoding->unit_size == 2 && c > 0xffff) {
    size += write_unit(encoding, bytes + size, 0xd800 | (c - 0x10000) >> 10);
    c = 0xdc00 | (c & 0x3ff);
  }
  return size + write_unit(encoding, bytes + size, c);
}

/* Consumes a byte order mark, and takes the order from it. */
static void read_mark(struct encoding *encoding, char **in, size_t *left) {
  encoding->marked = false;
  for (int order = 1; order >= 0; order--) {
    encoding->big_endian = order;
    if (read_unit(encoding, *in) != BYTE_ORDER_MARK) continue;
    *in += encoding->unit_size, *left -= encoding->unit_size;
    return;
  }
}

size_t iconv(iconv_t handle, char **in, size_t *in_left, char **out, size_t *out_left) {
  struct converter *converter = handle;
  if (!in || !*in) {
    converter->from = *converter->initial_from, converter->to = *converter->initial_to;
    return 0;
  }
  if (converter->from.marked && *in_left >= converter->from.unit_size)
    read_mark(&converter->from, in, in_left);
  size_t inexact = 0;
  for (int used; *in_left; *in += used, *in_left -= used) {
    u32 c;
    used = decode(&converter->from, *in, *in_left, &c);
    if (used == INCOMPLETE) return fail(EINVAL);
    if (used == ILLEGAL || c >= converter->to.limit) {
      bool replaces = converter->replaces && used != ILLEGAL;
      if (!replaces && !converter->drops) return fail(EILSEQ);
      inexact++, c = '?';
      if (used == ILLEGAL) used = converter->from.unit_size;
      if (!replaces) continue;
    }
    char bytes[8];
    size_t size = encode(&converter->to, bytes, c);
    if (size > *out_left) return fail(E2BIG);
    for (size_t i = 0; i < size; i++) *(*out)++ = bytes[i];
    *out_left -= size;
    converter->to.marked = false;
  }
  return inexact;
}
