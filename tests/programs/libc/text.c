/* Locales, multibyte and wide text, iconv, and patterns in UTF-8. */
// flags: -Wno-format
#define _GNU_SOURCE
#include <errno.h>
#include <fnmatch.h>
#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>
#include "check.h"

static void multibyte(void) {
  wchar_t wide[16];
  char bytes[16];
  mbstate_t state = {0};
  CHECK(mbstowcs(wide, "aé€😀", 16) == 4 && !wcscmp(wide, L"aé€😀") &&
        wcstombs(NULL, wide, 0) == 10 && wcstombs(bytes, wide, 5) == 3);
  CHECK(mbrtowc(wide, "\xe2\x82", 2, &state) == (size_t)-2 && !mbsinit(&state) &&
        mbrtowc(wide, "\xac", 1, &state) == 1 && *wide == L'€');
  for (const char *const *bad = (const char *[]){"\xc0\x80", "\xed\xa0\x80", "\x80", "\xe2z", NULL};
       *bad; bad++)
    CHECK(mblen(*bad, 4) == -1);
  char16_t halves[2];
  CHECK(mbrtoc16(halves, "😀", 4, &state) == 4 &&
        mbrtoc16(halves + 1, "", 0, &state) == (size_t)-3 && !memcmp(halves, u"😀", 4));
  CHECK(c16rtomb(bytes, halves[0], &state) == 0 && c16rtomb(bytes, halves[1], &state) == 4 &&
        !memcmp(bytes, "😀", 4));
  CHECK(iswalpha(L'ж') && iswupper(L'Ж') && towlower(L'Ж') == L'ж' && towupper(L'ā') == L'Ā' &&
        iswlower(L'ß') && iswpunct(L'€') && iswspace(0x3000));
  CHECK(wcwidth(L'漢') == 2 && wcwidth(0x301) == 0 && wcwidth(7) == -1 &&
        wcswidth(L"a漢", 9) == 3 && !wcscasecmp(L"Éa", L"éA"));
}

static void formatted(void) {
  wchar_t wide[32], *end;
  char bytes[32];
  int number;
  CHECK(sprintf(bytes, "%5ls|%.3ls|%lc", L"é", L"éé", L'€') == 12 && !strcmp(bytes, "   é|é|€"));
  CHECK(swprintf(wide, 32, L"€%3s|%.1ls|%n%.1f", "é", L"жж", &number, 1.5) == 10 &&
        !wcscmp(wide, L"€  é|ж|1.5") && number == 7);
  CHECK(swprintf(wide, 3, L"%d", 123) < 0);
  CHECK(swscanf(L"€12 жжz é", L"€%d %l[а-я]z %s", &number, wide, bytes) == 3 && number == 12 &&
        !wcscmp(wide, L"жж") && !strcmp(bytes, "é"));
  CHECK(sscanf("éжx", "%2ls", wide) == 1 && !wcscmp(wide, L"éж"));
  CHECK(wcstod(L" 1.5e1€", &end) == 15 && *end == L'€' && wcstol(L"-ff", NULL, 16) == -255);
  CHECK(wcsftime(wide, 32, L"%Y年%m", &(struct tm){.tm_year = 100}) == 7 &&
        !wcscmp(wide, L"2000年01"));

  FILE *file = tmpfile();
  CHECK(!fwide(file, 0) && fwprintf(file, L"%400ls\n", L"€€") == 401 && fputws(L"ж", file) >= 0 &&
        fwide(file, 0) > 0 && !fseek(file, 398, SEEK_SET));
  CHECK(ungetwc(fgetwc(file), file) == L'€' && fgetws(wide, 32, file) && !wcscmp(wide, L"€€\n") &&
        fgetwc(file) == L'ж' && fgetwc(file) == WEOF);
}

/* `error` is 0 if the conversion must succeed. */
static void converts(const char *to, const char *from, const char *in, size_t in_size,
                     const char *expected, size_t size, int error) {
  char bytes[12], *out = bytes;
  size_t room = sizeof bytes;
  iconv_t converter = iconv_open(to, from);
  CHECK(converter != (iconv_t)-1);
  CHECK((iconv(converter, (char **)&in, &in_size, &out, &room) == (size_t)-1 ? errno : 0) == error);
  CHECK(out == bytes + size && !memcmp(bytes, expected, size) && !iconv_close(converter));
}
#define CONVERTS(to, from, in, out, error)                                                         \
  converts(to, from, in, sizeof in - 1, out, sizeof out - 1, error)

static int matches(const char *pattern, int flags, const char *text, int start, int end) {
  regex_t regex;
  regmatch_t match;
  CHECK(!regcomp(&regex, pattern, REG_EXTENDED | flags));
  int ok =
      regexec(&regex, text, 1, &match, 0) ? start < 0 : match.rm_so == start && match.rm_eo == end;
  regfree(&regex);
  return ok;
}

int main(void) {
  CHECK(MB_CUR_MAX == 1 && !iswalpha(L'ж') && wctomb((char[8]){0}, L'€') == -1 &&
        !setlocale(LC_ALL, "no such locale"));
  CHECK(setlocale(LC_CTYPE, "C.UTF-8") && !strcmp(nl_langinfo(CODESET), "UTF-8") &&
        !strcmp(nl_langinfo(MON_2), "February"));
  char *mixed = strdup(setlocale(LC_ALL, NULL));
  CHECK(!strcmp(setlocale(LC_ALL, "POSIX"), "C") && setlocale(LC_ALL, mixed) &&
        !strcmp(setlocale(LC_TIME, NULL), "C"));
  CHECK(uselocale(newlocale(LC_ALL_MASK, "C", NULL)) == LC_GLOBAL_LOCALE && MB_CUR_MAX == 1 &&
        uselocale(LC_GLOBAL_LOCALE) && MB_CUR_MAX > 1);
  multibyte();
  formatted();

  CONVERTS("UTF-16", "UTF-8", "a😀",
           "\xff\xfe"
           "a\0\x3d\xd8\0\xde",
           0);
  CONVERTS("utf8", "UTF-16", "\xfe\xff\0a\xd8\x3d\xde\0", "a😀", 0);
  CONVERTS("UTF-32BE", "ISO-8859-1", "\xe9", "\0\0\0\xe9", 0);
  CONVERTS("latin1", "UTF-8", "é€", "\xe9", EILSEQ);
  CONVERTS("ASCII//TRANSLIT", "UTF-8", "a漢", "a?", 0);
  CONVERTS("UCS-2LE", "UTF-8", "a\xe2\x82", "a\0", EINVAL);
  CONVERTS("UTF-32LE", "ASCII", "abcd", "a\0\0\0b\0\0\0c\0\0\0", E2BIG);
  CHECK(iconv_open("UTF-8", "no such encoding") == (iconv_t)-1 && errno == EINVAL);

  CHECK(!fnmatch("?[é€]*", "ж€z", 0) && !fnmatch("?", "ж", 0));
  CHECK(matches("^.[[:alpha:]]+", 0, "€жé!", 0, 7) && matches("Ж[É]", REG_ICASE, "aжé", 1, 5) &&
        matches("a|ab|abc", 0, "xabcd", 1, 4));
  // Neither of these may take exponential time.
  static char many[20001];
  memset(many, 'a', sizeof many - 1);
  CHECK(matches("(a*)*(a|aa)+b", 0, many, -1, -1) && fnmatch("*a*a*a*a*a*a*a*b", many, 0));
}
