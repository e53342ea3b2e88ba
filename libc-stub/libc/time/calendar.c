/* Calendar arithmetic in UTC. Years start in March here, so that the leap day comes last. */
#include "time/calendar.h"

enum { DAYS_PER_400_YEARS = 146097, DAYS_FROM_MARCH_0000_TO_EPOCH = 719468 };

const char __day_names[7][10] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                 "Thursday", "Friday", "Saturday"};
const char __month_names[12][10] = {"January",   "February", "March",    "April",
                                    "May",       "June",     "July",     "August",
                                    "September", "October",  "November", "December"};

const char *__composite_time_format(char letter) {
  switch (letter) {
  case 'c': return "%a %b %e %H:%M:%S %Y";
  case 'D':
  case 'x': return "%m/%d/%y";
  case 'F': return "%Y-%m-%d";
  case 'r': return "%I:%M:%S %p";
  case 'R': return "%H:%M";
  case 'T':
  case 'X': return "%H:%M:%S";
  default: return NULL;
  }
}

/* From March on, every five months have 153 days. */
static long days_before_month(long month_from_march) { return (153 * month_from_march + 2) / 5; }

long __days_to_month(long year, long month) {
  year += floor_divide(month - 2, 12);
  long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
  return 365 * year + leap_days + days_before_month(floor_modulo(month - 2, 12)) -
         DAYS_FROM_MARCH_0000_TO_EPOCH;
}

time_t __seconds_from_fields(const struct tm *time) {
  long days = __days_to_month(time->tm_year + 1900L, time->tm_mon) + time->tm_mday - 1;
  return ((days * 24 + time->tm_hour) * 60 + time->tm_min) * 60 + time->tm_sec;
}

struct tm *__fields_from_seconds(time_t seconds, struct tm *time) {
  long days = floor_divide(seconds, SECONDS_PER_DAY), second = seconds - days * SECONDS_PER_DAY;
  // In quarter days, centuries and then years each have a constant length.
  long quarters = 4 * (days + DAYS_FROM_MARCH_0000_TO_EPOCH) + 3,
       century = floor_divide(quarters, DAYS_PER_400_YEARS);
  quarters = (quarters - century * DAYS_PER_400_YEARS) | 3;
  long year = 100 * century + quarters / 1461, day = quarters % 1461 / 4,
       month = (5 * day + 2) / 153;
  bool next_year = month >= 10;
  year += next_year;
  if (year - 1900 < INT_MIN || year - 1900 > INT_MAX) return fail_null(EOVERFLOW);
  *time = (struct tm){
      .tm_sec = second % 60,
      .tm_min = second / 60 % 60,
      .tm_hour = second / 3600,
      .tm_mday = day - days_before_month(month) + 1,
      .tm_mon = next_year ? month - 10 : month + 2,
      .tm_year = year - 1900,
      .tm_wday = floor_modulo(days + 4, 7),
      .tm_yday = next_year ? day - 306 : day + 59 + is_leap_year(year),
      .tm_zone = "GMT",
  };
  return time;
}

struct tm *gmtime_r(const time_t *seconds, struct tm *time) {
  return __fields_from_seconds(*seconds, time);
}

struct tm *gmtime(const time_t *seconds) {
  static struct tm time;
  return __fields_from_seconds(*seconds, &time);
}

time_t timegm(struct tm *time) {
  time_t seconds = __seconds_from_fields(time);
  return __fields_from_seconds(seconds, time) ? seconds : -1;
}

double difftime(time_t end, time_t start) {
  return end >= start ? (double)((u64)end - start) : -(double)((u64)start - end);
}
