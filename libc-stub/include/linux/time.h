/* Date and time (C17 7.27). */
#ifndef _TIME_H
#define _TIME_H
#include <bits/types.h>
typedef long clock_t, time_t;
#define CLOCKS_PER_SEC 1000000L
struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char *tm_zone;
};

clock_t clock(void);
double difftime(time_t, time_t);
time_t mktime(struct tm *), time(time_t *);
char *asctime(const struct tm *), *ctime(const time_t *);
struct tm *gmtime(const time_t *), *localtime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#if defined __RCC_C11 || defined __RCC_POSIX
#include <bits/timespec.h>
#define TIME_UTC 1
int timespec_get(struct timespec *, int);
#endif
#if defined __RCC_C23 || defined __RCC_POSIX
struct tm *gmtime_r(const time_t *, struct tm *), *localtime_r(const time_t *, struct tm *);
#endif
#if defined __RCC_C23 || defined __RCC_BSD
time_t timegm(struct tm *);
int timespec_getres(struct timespec *, int);
#endif

#ifdef __RCC_POSIX
typedef int clockid_t, pid_t;
typedef void *timer_t;
typedef __locale_t locale_t;
struct itimerspec {
  struct timespec it_interval, it_value;
};
struct sigevent;
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define TIMER_ABSTIME 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define CLOCK_REALTIME_ALARM 8
#define CLOCK_BOOTTIME_ALARM 9
#define CLOCK_TAI 11
extern char *tzname[2];
extern long timezone;
extern int daylight;
void tzset(void);
char *asctime_r(const struct tm *, char *), *ctime_r(const time_t *, char *);
size_t strftime_l(char *, size_t, const char *, const struct tm *, locale_t);
char *strptime(const char *, const char *, struct tm *);
int clock_gettime(clockid_t, struct timespec *), clock_getres(clockid_t, struct timespec *);
int clock_settime(clockid_t, const struct timespec *), clock_getcpuclockid(pid_t, clockid_t *);
int nanosleep(const struct timespec *, struct timespec *);
int clock_nanosleep(clockid_t, int, const struct timespec *, struct timespec *);
int timer_create(clockid_t, struct sigevent *, timer_t *), timer_delete(timer_t);
int timer_settime(timer_t, int, const struct itimerspec *, struct itimerspec *);
int timer_gettime(timer_t, struct itimerspec *), timer_getoverrun(timer_t);
#endif
#endif
