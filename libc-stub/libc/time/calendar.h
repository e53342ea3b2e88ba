/* The Gregorian calendar and time zones, for the library's own use. */
#pragma once
#include "internal.h"
#include <time.h>

enum { SECONDS_PER_DAY = 86400 };

extern const char __day_names[7][10], __month_names[12][10];

/* What %c, %T and the like stand for; null for other letters. */
const char *__composite_time_format(char letter);

ALWAYS_INLINE long floor_divide(long a, long b) { return a / b - (a % b < 0); }
ALWAYS_INLINE long floor_modulo(long a, long b) { return a - floor_divide(a, b) * b; }
ALWAYS_INLINE bool is_leap_year(long year) {
  return year % 4 == 0 && (year % 100 || year % 400 == 0);
}

/* Days from 1970-01-01 to the first of a month, counted from 0, which may be out of range. */
long __days_to_month(long year, long month);
/* The fields as seconds from the epoch, with no regard to a zone. */
time_t __seconds_from_fields(const struct tm *);
/* The inverse, with the zone set to GMT. Fails with EOVERFLOW. */
struct tm *__fields_from_seconds(time_t, struct tm *);

/* Under names that a program cannot take over. */
int __clock_gettime(int clock, struct timespec *);
struct tm *__localtime_r(const time_t *, struct tm *);
void __tzset(void);
extern char *__tzname[2];
