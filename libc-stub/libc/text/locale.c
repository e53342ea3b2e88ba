/* Choosing a locale. Any name whose codeset is UTF-8 means C.UTF-8. */
#include "text/encoding.h"
#include "time/calendar.h"
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* By number; LC_ALL has one among them. */
static const char categories[][18] = {
    "LC_CTYPE",     "LC_NUMERIC",     "LC_TIME",          "LC_COLLATE", "LC_MONETARY",
    "LC_MESSAGES",  "LC_ALL",         "LC_PAPER",         "LC_NAME",    "LC_ADDRESS",
    "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION"};

static const char *name_from_environment(int category) {
  const char *variables[] = {"LC_ALL", categories[category], "LANG"};
  for (size_t i = 0; i < COUNT(variables); i++) {
    const char *value = __getenv(variables[i]);
    if (value && *value) return value;
  }
  return "C";
}

/* 0 for C, 1 for C.UTF-8, -1 for an unknown locale. `name` may list "LC_X=name;" pairs. */
static int identify(int category, const char *name) {
  if (!*name) name = name_from_environment(category);
  if (strchr(name, '=')) {
    if (!(name = strstr(name, categories[category]))) return -1;
    name += strlen(categories[category]) + 1;
  }
  size_t length = strcspn(name, ";@");
  if ((length == 1 && *name == 'C') || (length == 5 && !memcmp(name, "POSIX", 5))) return 0;
  bool utf8 = (length > 6 && !__strncasecmp(name + length - 6, ".utf-8", 6)) ||
              (length > 5 && !__strncasecmp(name + length - 5, ".utf8", 5));
  return utf8 ? 1 : -1;
}

/* Changes nothing unless every category in `mask` can be set. */
static bool apply(struct __locale *locale, unsigned mask, const char *name) {
  unsigned utf8 = locale->utf8_categories & ~mask;
  for (unsigned category = 0; category < COUNT(categories); category++) {
    int kind = mask >> category & 1 ? identify(category, name) : 0;
    if (kind < 0) return false;
    utf8 |= kind << category;
  }
  locale->utf8_categories = utf8;
  return true;
}

char *setlocale(int category, const char *name) {
  if ((unsigned)category >= COUNT(categories)) return fail_null(EINVAL);
  unsigned mask = category == LC_ALL ? LC_ALL_MASK : 1 << category;
  if (name && !apply(&__global_locale, mask, name)) return fail_null(ENOENT);
  unsigned utf8 = __global_locale.utf8_categories & mask;
  if (!utf8 || utf8 == mask) return utf8 ? "C.UTF-8" : "C";

  static char mixed[COUNT(categories) * (sizeof *categories + sizeof "C.UTF-8")];
  mixed[0] = 0;
  for (size_t i = 0; i < COUNT(categories); i++) {
    if (i == LC_ALL) continue;
    if (i) strcat(mixed, ";");
    strcat(strcat(mixed, categories[i]), utf8 >> i & 1 ? "=C.UTF-8" : "=C");
  }
  return mixed;
}

struct lconv *localeconv(void) {
  static const struct lconv conventions = {
      ".",      "",       "",       "",       "",       "",       "",       "",
      "",       "",       CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
      CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
  return (struct lconv *)&conventions;
}

locale_t duplocale(locale_t original) {
  locale_t copy = malloc(sizeof *copy);
  if (copy) *copy = original == LC_GLOBAL_LOCALE ? __global_locale : *original;
  return copy;
}

locale_t newlocale(int mask, const char *name, locale_t base) {
  struct __locale locale = {base ? base->utf8_categories : 0};
  if (!name || mask & ~LC_ALL_MASK) return fail_null(EINVAL);
  if (!apply(&locale, mask, name)) return fail_null(ENOENT);
  return base ? (*base = locale, base) : duplocale(&locale);
}

void freelocale(locale_t locale) { free(locale); }

locale_t uselocale(locale_t locale) {
  locale_t old = __self.locale ? __self.locale : LC_GLOBAL_LOCALE;
  if (locale) __self.locale = locale == LC_GLOBAL_LOCALE ? NULL : locale;
  return old;
}

char *nl_langinfo_l(nl_item item, locale_t locale) {
  static const char short_days[][4] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
  static const char short_months[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  if (item >= ABDAY_1 && item <= ABDAY_7) return (char *)short_days[item - ABDAY_1];
  if (item >= DAY_1 && item <= DAY_7) return (char *)__day_names[item - DAY_1];
  if (item >= ABMON_1 && item <= ABMON_12) return (char *)short_months[item - ABMON_1];
  if (item >= MON_1 && item <= MON_12) return (char *)__month_names[item - MON_1];
  switch (item) {
  case CODESET: return locale->utf8_categories & LC_CTYPE_MASK ? "UTF-8" : "ANSI_X3.4-1968";
  case RADIXCHAR: return ".";
  case AM_STR: return "AM";
  case PM_STR: return "PM";
  case D_T_FMT: return (char *)__composite_time_format('c');
  case D_FMT: return (char *)__composite_time_format('x');
  case T_FMT: return (char *)__composite_time_format('X');
  case T_FMT_AMPM: return (char *)__composite_time_format('r');
  case CRNCYSTR: return "-";
  case YESEXPR: return "^[yY]";
  case NOEXPR: return "^[nN]";
  default: return "";
  }
}

char *nl_langinfo(nl_item item) { return nl_langinfo_l(item, current_locale()); }

/* The two locales differ in nothing that these depend on. */
int strcoll_l(const char *a, const char *b, UNUSED locale_t locale) { return strcoll(a, b); }
size_t strxfrm_l(char *to, const char *from, size_t size, UNUSED locale_t locale) {
  return strxfrm(to, from, size);
}
int strcasecmp_l(const char *a, const char *b, UNUSED locale_t locale) {
  return __strncasecmp(a, b, SIZE_MAX);
}
int strncasecmp_l(const char *a, const char *b, size_t limit, UNUSED locale_t locale) {
  return __strncasecmp(a, b, limit);
}
