/* The time types that several headers define. */
#ifndef _BITS_TIMESPEC_H
#define _BITS_TIMESPEC_H
typedef long time_t;
struct timespec {
  time_t tv_sec;
  long tv_nsec;
};
#endif
