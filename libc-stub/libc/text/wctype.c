/* Classes, cases and widths of wide characters. In the C locale only ASCII has any. */
#include "text/encoding.h"
#include "text/unicode-tables.h"
#include <ctype.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static bool contains(const u32 *edges, size_t count, u32 c) {
  size_t passed = 0;
  while (passed < count) {
    size_t middle = (passed + count) / 2;
    if (edges[middle] <= c)
      passed = middle + 1;
    else
      count = middle;
  }
  return passed % 2 && locale_is_utf8();
}
#define IN(set, c) contains(set, COUNT(set), c)

static wint_t map_case(const struct case_run *runs, size_t count, wint_t c) {
  for (size_t first = 0; first < count && locale_is_utf8();) {
    size_t middle = (first + count) / 2;
    if (c < runs[middle].first)
      count = middle;
    else if (c > runs[middle].last)
      first = middle + 1;
    else
      return (c - runs[middle].first) % runs[middle].stride ? c : c + runs[middle].delta;
  }
  return c;
}

wint_t towlower(wint_t c) {
  return c < 128 ? (wint_t)to_lower(c) : map_case(to_lower_case, COUNT(to_lower_case), c);
}
wint_t towupper(wint_t c) {
  return c < 128 ? (wint_t)to_upper(c) : map_case(to_upper_case, COUNT(to_upper_case), c);
}

static bool is_line_separator(wint_t c) { return c == 0x2028 || c == 0x2029; }

int iswalpha(wint_t c) { return c < 128 ? isalpha(c) : IN(letters, c); }
int iswdigit(wint_t c) { return is_digit(c); }
int iswxdigit(wint_t c) { return c < 128 && isxdigit(c); }
int iswalnum(wint_t c) { return iswdigit(c) || iswalpha(c); }
int iswspace(wint_t c) { return c < 128 ? isspace(c) : IN(spaces, c); }
int iswblank(wint_t c) { return c < 128 ? isblank(c) : iswspace(c) && !is_line_separator(c); }
int iswcntrl(wint_t c) {
  return c < 128 ? iscntrl(c) : (c < 0xa0 || is_line_separator(c)) && locale_is_utf8();
}
int iswprint(wint_t c) { return c < 128 ? isprint(c) : IN(printable, c); }
int iswgraph(wint_t c) { return iswprint(c) && !iswspace(c); }
int iswpunct(wint_t c) { return iswgraph(c) && !iswalnum(c); }
int iswupper(wint_t c) { return c < 128 ? isupper(c) : towlower(c) != c || IN(caseless_upper, c); }
int iswlower(wint_t c) { return c < 128 ? islower(c) : towupper(c) != c || IN(caseless_lower, c); }

static const struct {
  char name[8];
  int (*test)(wint_t);
} classes[] = {
    {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
    {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
    {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
};

wctype_t wctype(const char *name) {
  for (size_t i = 0; i < COUNT(classes); i++)
    if (!strcmp(name, classes[i].name)) return i + 1;
  return 0;
}

int iswctype(wint_t c, wctype_t class) {
  return class - 1 < COUNT(classes) && classes[class - 1].test(c);
}

enum { LOWERING = 1, RAISING };
wctrans_t wctrans(const char *name) {
  return !strcmp(name, "tolower") ? LOWERING : !strcmp(name, "toupper") ? RAISING : 0;
}
wint_t towctrans(wint_t c, wctrans_t mapping) {
  return mapping == LOWERING ? towlower(c) : mapping == RAISING ? towupper(c) : c;
}

int wcwidth(wchar_t c) {
  if (!iswprint(c)) return c ? -1 : 0;
  return c < 0x300 ? 1 : IN(zero_width, c) ? 0 : 1 + IN(double_width, c);
}

int wcswidth(const wchar_t *text, size_t limit) {
  int total = 0;
  for (; limit && *text; limit--) {
    int width = wcwidth(*text++);
    if (width < 0) return -1;
    total += width;
  }
  return total;
}
