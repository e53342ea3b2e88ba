/* Waiting for files (POSIX). */
#ifndef _POLL_H
#define _POLL_H
typedef unsigned nfds_t;
struct pollfd {
  int fd;
  short events, revents;
};
#define POLLIN 1
#define POLLPRI 2
#define POLLOUT 4
#define POLLERR 8
#define POLLHUP 16
#define POLLNVAL 32
#define POLLRDNORM 64
#define POLLRDBAND 128
#define POLLWRNORM 4
#define POLLWRBAND 0x100

int poll(struct pollfd *, nfds_t, int);
#endif
