/* Waiting on sets of descriptors. */
#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H
#include <bits/sigset.h>
#include <bits/timespec.h>
typedef long suseconds_t, fd_mask;
struct timeval {
  time_t tv_sec;
  suseconds_t tv_usec;
};
#define FD_SETSIZE 1024
#define NFDBITS 64
typedef struct {
  fd_mask fds_bits[FD_SETSIZE / NFDBITS];
} fd_set;
#define __FD_BIT(fd) ((fd_mask)(1UL << (fd) % NFDBITS))
#define FD_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(fd_set)))
#define FD_SET(fd, set) ((void)((set)->fds_bits[(fd) / NFDBITS] |= __FD_BIT(fd)))
#define FD_CLR(fd, set) ((void)((set)->fds_bits[(fd) / NFDBITS] &= ~__FD_BIT(fd)))
#define FD_ISSET(fd, set) (((set)->fds_bits[(fd) / NFDBITS] & __FD_BIT(fd)) != 0)
int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);
int pselect(int, fd_set *, fd_set *, fd_set *, const struct timespec *, const sigset_t *);
#endif
