/* BSD's arithmetic on struct timeval. */
#ifndef _BITS_TIMEVAL_MACROS_H
#define _BITS_TIMEVAL_MACROS_H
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
#endif
