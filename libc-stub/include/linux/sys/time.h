/* Time of day and interval timers. */
#ifndef _SYS_TIME_H
#define _SYS_TIME_H
#include <sys/select.h>
#include <features.h>
struct timezone {
  int tz_minuteswest, tz_dsttime;
};
struct itimerval {
  struct timeval it_interval, it_value;
};
#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2
int gettimeofday(struct timeval *, void *), utimes(const char *, const struct timeval[2]);
int getitimer(int, struct itimerval *),
    setitimer(int, const struct itimerval *, struct itimerval *);
#ifdef __RCC_BSD
int settimeofday(const struct timeval *, const struct timezone *);
int futimes(int, const struct timeval[2]), lutimes(const char *, const struct timeval[2]);
#include <bits/timeval-macros.h>
#endif
#endif
