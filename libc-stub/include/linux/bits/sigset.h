/* A set of signals, of glibc's size. The kernel reads the first word. */
#ifndef _BITS_SIGSET_H
#define _BITS_SIGSET_H
typedef struct {
  unsigned long __bits[16];
} sigset_t;
#endif
