/* The time of day, and timers (POSIX). */
#ifndef _SYS_TIME_H
#define _SYS_TIME_H
#include <sys/select.h>
#include <time.h>
struct timezone {
  int tz_minuteswest, tz_dsttime;
};
struct itimerval {
  struct timeval it_interval, it_value;
};
#include <bits/timeval-macros.h>
#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2

int gettimeofday(struct timeval *, void *);
int utimes(const char *, const struct timeval *);
int getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *, struct itimerval *);
int settimeofday(const struct timeval *, const struct timezone *);
int futimes(int, const struct timeval *);
int lutimes(const char *, const struct timeval *);
#endif
