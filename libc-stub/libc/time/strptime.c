/* Times from text. */
#include "time/calendar.h"
#include <stdlib.h>
#include <string.h>

/* What has been read and affects other fields at the end. */
struct parser {
  const char *at;
  struct tm *time;
  int century;
  bool has_century, has_short_year, has_date, has_month, has_day, has_weekday, has_year_day,
      twelve_hour, afternoon;
};

/* Stores the number plus `bias`. */
static bool read_number(struct parser *parser, int lowest, int highest, int *field, int bias) {
  while (is_space(*parser->at)) parser->at++;
  if (!is_digit(*parser->at)) return false;
  int value = 0;
  for (int room = highest; room && is_digit(*parser->at) && value * 10 <= highest; room /= 10)
    value = value * 10 + (*parser->at++ - '0');
  if (value < lowest || value > highest) return false;
  *field = value + bias;
  return true;
}

static bool read_name(struct parser *parser, const char (*names)[10], int count, int *field) {
  for (int i = 0; i < count; i++) {
    size_t length = strlen(names[i]);
    if (__strncasecmp(parser->at, names[i], length) &&
        __strncasecmp(parser->at, names[i], length = min_size(length, 3)))
      continue;
    parser->at += length;
    *field = i;
    return true;
  }
  return false;
}

static bool read_offset(struct parser *parser) {
  while (is_space(*parser->at)) parser->at++;
  char sign = *parser->at++;
  int hours = 0, minutes = 0;
  if (sign != 'Z') {
    if ((sign != '+' && sign != '-') || !read_number(parser, 0, 99, &hours, 0)) return false;
    parser->at += *parser->at == ':' && is_digit(parser->at[1]);
    if (is_digit(*parser->at) && !read_number(parser, 0, 59, &minutes, 0)) return false;
  }
  parser->time->tm_gmtoff = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
  return true;
}

static bool read_format(struct parser *parser, const char *format);

static bool read_conversion(struct parser *parser, char letter) {
  static const char halves[2][10] = {"AM", "PM"};
  struct tm *time = parser->time;
  int value;
  if (__composite_time_format(letter)) return read_format(parser, __composite_time_format(letter));
  parser->has_date |= strchr("bBhCdemyY", letter) != NULL;
  switch (letter) {
  case 'a':
  case 'A': return parser->has_weekday = read_name(parser, __day_names, 7, &time->tm_wday);
  case 'b':
  case 'B':
  case 'h': return parser->has_month = read_name(parser, __month_names, 12, &time->tm_mon);
  case 'C': return parser->has_century = read_number(parser, 0, 99, &parser->century, 0);
  case 'd':
  case 'e': return parser->has_day = read_number(parser, 1, 31, &time->tm_mday, 0);
  case 'H':
  case 'k': return parser->twelve_hour = false, read_number(parser, 0, 23, &time->tm_hour, 0);
  case 'I':
  case 'l': return parser->twelve_hour = read_number(parser, 1, 12, &time->tm_hour, 0);
  case 'j': return parser->has_year_day = read_number(parser, 1, 366, &time->tm_yday, -1);
  case 'm': return parser->has_month = read_number(parser, 1, 12, &time->tm_mon, -1);
  case 'M': return read_number(parser, 0, 59, &time->tm_min, 0);
  case 'S': return read_number(parser, 0, 61, &time->tm_sec, 0);
  case 'p': return read_name(parser, halves, 2, &value) && (parser->afternoon = value, true);
  case 'u':
    return parser->has_weekday =
               read_number(parser, 1, 7, &value, 0) && (time->tm_wday = value % 7, true);
  case 'w': return parser->has_weekday = read_number(parser, 0, 6, &time->tm_wday, 0);
  case 'y':
    return parser->has_short_year = read_number(parser, 0, 99, &value, 0) &&
                                    (time->tm_year = value < 69 ? value + 100 : value, true);
  case 'Y':
    return parser->has_short_year = false, read_number(parser, 0, 9999, &time->tm_year, -1900);
  case 'U':
  case 'V':
  case 'W': return read_number(parser, 0, 53, &value, 0);
  case 'g':
  case 'G': return read_number(parser, 0, letter == 'g' ? 99 : 9999, &value, 0);
  case 's':
    return is_digit(*parser->at) &&
           localtime_r(&(time_t){strtol(parser->at, (char **)&parser->at, 10)}, time);
  case 'z': return read_offset(parser);
  case 'Z':
    while (is_space(*parser->at)) parser->at++;
    while (*parser->at && !is_space(*parser->at)) parser->at++;
    return true;
  case 'n':
  case 't': return read_format(parser, " ");
  case '%': return *parser->at++ == '%';
  default: return false;
  }
}

static bool read_format(struct parser *parser, const char *format) {
  for (; *format; format++) {
    if (is_space(*format)) {
      while (is_space(*parser->at)) parser->at++;
    } else if (*format == '%') {
      format += 1 + strspn(format + 1, "_-^#0123456789EO");
      if (!read_conversion(parser, *format)) return false;
    } else if (*parser->at++ != *format) {
      return false;
    }
  }
  return true;
}

char *strptime(const char *text, const char *format, struct tm *time) {
  struct parser parser = {.at = text, .time = time};
  if (!read_format(&parser, format)) return NULL;
  if (parser.twelve_hour) time->tm_hour = time->tm_hour % 12 + 12 * parser.afternoon;
  if (parser.has_century)
    time->tm_year = (parser.century - 19) * 100 + (parser.has_short_year ? time->tm_year % 100 : 0);
  if (parser.has_date) {
    bool by_year_day = parser.has_year_day && !(parser.has_month && parser.has_day);
    long year = time->tm_year + 1900L, start = __days_to_month(year, 0);
    long day = by_year_day ? start + time->tm_yday
                           : __days_to_month(year, time->tm_mon) + time->tm_mday - 1;
    struct tm date;
    if (by_year_day && __fields_from_seconds(day * SECONDS_PER_DAY, &date))
      time->tm_mon = date.tm_mon, time->tm_mday = date.tm_mday;
    if (!parser.has_year_day) time->tm_yday = day - start;
    if (!parser.has_weekday) time->tm_wday = floor_modulo(day + 4, 7);
  }
  return (char *)parser.at;
}
