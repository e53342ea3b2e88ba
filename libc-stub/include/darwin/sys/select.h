/* Waiting for sets of files (POSIX). */
#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H
#include <signal.h>
typedef struct fd_set {
  int fds_bits[32];
} fd_set;
#define FD_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(fd_set)))
#define FD_SET(file, set) ((void)((set)->fds_bits[(file) / 32] |= 1U << (file) % 32))
#define FD_CLR(file, set) ((void)((set)->fds_bits[(file) / 32] &= ~(1U << (file) % 32)))
#define FD_ISSET(file, set) (((set)->fds_bits[(file) / 32] >> (file) % 32) & 1)
#define FD_SETSIZE 1024
#define NFDBITS 32UL

int select(int, fd_set *, fd_set *, fd_set *, struct timeval *) __RCC_ON_INTEL("_select$1050");
int pselect(int, fd_set *, fd_set *, fd_set *, const struct timespec *, const sigset_t *)
    __RCC_ON_INTEL("_pselect$1050");
#endif
