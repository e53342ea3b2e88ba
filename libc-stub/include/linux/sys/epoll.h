/* Waiting on many descriptors. */
#ifndef _SYS_EPOLL_H
#define _SYS_EPOLL_H
#include <bits/sigset.h>
#include <stdint.h>
#include <sys/types.h>
#define EPOLLIN 0x1
#define EPOLLPRI 0x2
#define EPOLLOUT 0x4
#define EPOLLERR 0x8
#define EPOLLHUP 0x10
#define EPOLLRDNORM 0x40
#define EPOLLRDBAND 0x80
#define EPOLLWRNORM 0x100
#define EPOLLWRBAND 0x200
#define EPOLLRDHUP 0x2000
#define EPOLLEXCLUSIVE 0x10000000
#define EPOLLWAKEUP 0x20000000
#define EPOLLONESHOT 0x40000000
#define EPOLL_CLOEXEC 0x80000
#define EPOLL_CTL_ADD 0x1
#define EPOLL_CTL_DEL 0x2
#define EPOLL_CTL_MOD 0x3
#define EPOLLET 0x80000000U
typedef union epoll_data {
  void *ptr;
  int fd;
  uint32_t u32;
  uint64_t u64;
} epoll_data_t;
#ifdef __x86_64__
struct __attribute__((__packed__)) epoll_event {
  uint32_t events;
  epoll_data_t data;
};
#else
struct epoll_event {
  uint32_t events;
  epoll_data_t data;
};
#endif
int epoll_create(int), epoll_create1(int), epoll_ctl(int, int, int, struct epoll_event *);
int epoll_wait(int, struct epoll_event *, int, int),
    epoll_pwait(int, struct epoll_event *, int, int, const sigset_t *);
#endif
