/* A timer behind a descriptor. */
#ifndef _SYS_TIMERFD_H
#define _SYS_TIMERFD_H
#include <time.h>
struct itimerspec;
#define TFD_TIMER_ABSTIME 01
#define TFD_TIMER_CANCEL_ON_SET 02
#define TFD_CLOEXEC 02000000
#define TFD_NONBLOCK 04000
int timerfd_create(int, int), timerfd_gettime(int, struct itimerspec *);
int timerfd_settime(int, int, const struct itimerspec *, struct itimerspec *);
#endif
