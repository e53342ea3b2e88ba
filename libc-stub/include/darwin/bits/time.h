/* The two structures for a time. */
#ifndef _BITS_TIME_H
#define _BITS_TIME_H
#include <bits/types.h>
typedef int suseconds_t;
struct timespec {
  time_t tv_sec;
  long tv_nsec;
};
struct timeval {
  time_t tv_sec;
  suseconds_t tv_usec;
};
#endif
