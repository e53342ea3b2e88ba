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
#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#define timercmp(a, b, op)                                                                         \
  ((a)->tv_sec != (b)->tv_sec ? (a)->tv_sec op(b)->tv_sec : (a)->tv_usec op(b)->tv_usec)
#define timeradd(a, b, sum)                                                                        \
  do {                                                                                             \
    long __usec = (a)->tv_usec + (b)->tv_usec;                                                     \
    (sum)->tv_sec = (a)->tv_sec + (b)->tv_sec + __usec / 1000000;                                  \
    (sum)->tv_usec = __usec % 1000000;                                                             \
  } while (0)
#define timersub(a, b, difference)                                                                 \
  do {                                                                                             \
    long __usec = (a)->tv_usec - (b)->tv_usec + 1000000;                                           \
    (difference)->tv_sec = (a)->tv_sec - (b)->tv_sec - 1 + __usec / 1000000;                       \
    (difference)->tv_usec = __usec % 1000000;                                                      \
  } while (0)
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
