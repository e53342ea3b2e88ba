/* Times as text, with GNU's flags and widths. */
#include "time/calendar.h"
#include <string.h>

/* Counts what does not fit, too. */
struct output {
  char *text;
  size_t length, capacity;
};

struct style {
  /* '_', '-', '0', or 0 for the conversion's own. */
  char padding;
  bool upper, swap_case;
  long width;
};

static void put(struct output *out, char c, long count) {
  for (; count > 0 && out->length <= out->capacity; count--, out->length++)
    if (out->length < out->capacity) out->text[out->length] = c;
}

static void put_text(struct output *out, struct style style, const char *text, size_t limit,
                     bool lower) {
  size_t length = __strnlen(text, limit);
  put(out, style.padding == '0' ? '0' : ' ', style.width - length);
  for (size_t i = 0; i < length; i++)
    put(out, lower ? to_lower(text[i]) : style.upper ? to_upper(text[i]) : text[i], 1);
}

static void put_number(struct output *out, struct style style, long value, long digits,
                       char padding) {
  char space[20], *end = space + sizeof space,
                  *first = __format_decimal(end, value < 0 ? -(u64)value : (u64)value);
  if (style.padding) padding = style.padding;
  long missing =
      (style.width > digits || padding == '-' ? style.width : digits) - (end - first) - (value < 0);
  if (padding != '0') put(out, ' ', missing);
  put(out, '-', value < 0);
  if (padding == '0') put(out, '0', missing);
  while (first < end) put(out, *first++, 1);
}

/* The ISO 8601 week, which belongs to the year of its Thursday. */
static int iso_week(const struct tm *time, long *year) {
  long thursday = time->tm_yday - (time->tm_wday + 6) % 7 + 3;
  *year = time->tm_year + 1900L;
  if (thursday < 0)
    thursday += 365 + is_leap_year(--*year);
  else if (thursday >= 365 + is_leap_year(*year))
    thursday -= 365 + is_leap_year((*year)++);
  return thursday / 7 + 1;
}

static void put_format(struct output *out, const char *format, const struct tm *time, bool upper);

/* Returns false if the letter means nothing. */
static bool convert(struct output *out, char letter, struct style style, const struct tm *time) {
  long year = time->tm_year + 1900L, hour_of_12 = (time->tm_hour + 11) % 12 + 1;
  const char *composite = __composite_time_format(letter);
  if (composite) {
    struct output measured = {(char[64]){0}, 0, 64};
    put_format(&measured, composite, time, style.upper);
    put_text(out, style, measured.text, measured.length, false);
    return true;
  }
  switch (letter) {
  case 'a':
  case 'A':
    style.upper |= style.swap_case;
    put_text(out, style, (unsigned)time->tm_wday < 7 ? __day_names[time->tm_wday] : "?",
             letter == 'a' ? 3 : 9, false);
    break;
  case 'b':
  case 'B':
  case 'h':
    style.upper |= style.swap_case;
    put_text(out, style, (unsigned)time->tm_mon < 12 ? __month_names[time->tm_mon] : "?",
             letter == 'B' ? 9 : 3, false);
    break;
  case 'p':
  case 'P':
    put_text(out, style, time->tm_hour < 12 ? "AM" : "PM", 2, letter == 'P' || style.swap_case);
    break;
  case 'Z':
    if (!time->tm_zone) __tzset();
    put_text(out, style,
             time->tm_zone        ? time->tm_zone
             : time->tm_isdst < 0 ? ""
                                  : __tzname[time->tm_isdst > 0],
             SIZE_MAX, style.swap_case);
    break;
  case 'n': put_text(out, style, "\n", 1, false); break;
  case 't': put_text(out, style, "\t", 1, false); break;
  case '%': put_text(out, style, "%", 1, false); break;
  case 'C': put_number(out, style, floor_divide(year, 100), 1, '0'); break;
  case 'd': put_number(out, style, time->tm_mday, 2, '0'); break;
  case 'e': put_number(out, style, time->tm_mday, 2, '_'); break;
  case 'H': put_number(out, style, time->tm_hour, 2, '0'); break;
  case 'k': put_number(out, style, time->tm_hour, 2, '_'); break;
  case 'I': put_number(out, style, hour_of_12, 2, '0'); break;
  case 'l': put_number(out, style, hour_of_12, 2, '_'); break;
  case 'j': put_number(out, style, time->tm_yday + 1L, 3, '0'); break;
  case 'm': put_number(out, style, time->tm_mon + 1L, 2, '0'); break;
  case 'M': put_number(out, style, time->tm_min, 2, '0'); break;
  case 'S': put_number(out, style, time->tm_sec, 2, '0'); break;
  case 's': put_number(out, style, mktime((struct tm[]){*time}), 1, '_'); break;
  case 'u': put_number(out, style, (time->tm_wday + 6) % 7 + 1, 1, '0'); break;
  case 'w': put_number(out, style, time->tm_wday, 1, '0'); break;
  case 'U': put_number(out, style, (time->tm_yday - time->tm_wday + 7) / 7, 2, '0'); break;
  case 'W':
    put_number(out, style, (time->tm_yday - (time->tm_wday + 6) % 7 + 7) / 7, 2, '0');
    break;
  case 'V': put_number(out, style, iso_week(time, &year), 2, '0'); break;
  case 'g':
  case 'y':
    if (letter == 'g') iso_week(time, &year);
    put_number(out, style, floor_modulo(year, 100), 2, '0');
    break;
  case 'G':
  case 'Y':
    if (letter == 'G') iso_week(time, &year);
    put_number(out, style, year, 1, '0');
    break;
  case 'z': {
    if (time->tm_isdst < 0) break;
    long minutes = (time->tm_gmtoff < 0 ? -time->tm_gmtoff : time->tm_gmtoff) / 60;
    put(out, time->tm_gmtoff < 0 ? '-' : '+', 1);
    style.width--;
    put_number(out, style, minutes / 60 * 100 + minutes % 60, 4, '0');
    break;
  }
  default: return false;
  }
  return true;
}

static void put_format(struct output *out, const char *format, const struct tm *time, bool upper) {
  while (*format) {
    const char *start = format;
    if (*format++ == '%') {
      struct style style = {.upper = upper};
      for (; *format && strchr("_-0^#", *format); format++) {
        if (*format == '^')
          style.upper = true;
        else if (*format == '#')
          style.swap_case = true;
        else
          style.padding = *format;
      }
      while (is_digit(*format))
        style.width = min_size(style.width * 10 + (*format++ - '0'), INT_MAX);
      format += *format == 'E' || *format == 'O';
      if (*format && convert(out, *format++, style, time)) continue;
    }
    while (start < format) put(out, *start++, 1);
  }
}

size_t strftime(char *text, size_t capacity, const char *format, const struct tm *time) {
  struct output out = {text, 0, capacity};
  put_format(&out, format, time, false);
  if (out.length >= capacity) return 0;
  text[out.length] = 0;
  return out.length;
}

size_t strftime_l(char *text, size_t capacity, const char *format, const struct tm *time,
                  UNUSED locale_t locale) {
  return strftime(text, capacity, format, time);
}

static char *describe(const struct tm *time, char *text, size_t capacity) {
  if (!time) return NULL;
  return strftime(text, capacity, "%c\n", time) ? text : fail_null(EOVERFLOW);
}

char *asctime(const struct tm *time) {
  static char text[64];
  return describe(time, text, sizeof text);
}

char *asctime_r(const struct tm *time, char *text) { return describe(time, text, 26); }
char *ctime(const time_t *time) { return asctime(localtime(time)); }
char *ctime_r(const time_t *time, char *text) {
  return describe(__localtime_r(time, &(struct tm){0}), text, 26);
}
