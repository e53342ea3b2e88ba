/* Linux's own system calls. */
#include "internal.h"
#include <fcntl.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Reads `count` words, whether or not the caller passed them. */
#define WORDS(words, count, last)                                                                  \
  long words[count];                                                                               \
  va_list list;                                                                                    \
  va_start(list, last);                                                                            \
  for (int i = 0; i < count; i++) words[i] = va_arg(list, long);                                   \
  va_end(list)

long syscall(long number, ...) {
  WORDS(a, 6, number);
  return checked(raw_syscall(a[0], a[1], a[2], a[3], a[4], a[5], number));
}

int prctl(int option, ...) {
  WORDS(a, 4, option);
  return checked(sys(prctl, option, a[0], a[1], a[2], a[3]));
}

int epoll_create1(int flags) { return checked(sys(epoll_create1, flags)); }
int epoll_create(int size) { return size > 0 ? epoll_create1(0) : fail(EINVAL); }
int epoll_ctl(int set, int operation, int fd, struct epoll_event *event) {
  return checked(sys(epoll_ctl, set, operation, fd, event));
}
int epoll_pwait(int set, struct epoll_event *events, int count, int timeout, const sigset_t *mask) {
  return checked(sys_wait(epoll_pwait, set, events, count, timeout, mask, KERNEL_SIGSET_SIZE));
}
int epoll_wait(int set, struct epoll_event *events, int count, int timeout) {
  return epoll_pwait(set, events, count, timeout, NULL);
}

int eventfd(unsigned initial, int flags) { return checked(sys(eventfd2, initial, flags)); }
int eventfd_read(int fd, eventfd_t *value) {
  return checked(sys_wait(read, fd, value, sizeof *value)) < 0 ? -1 : 0;
}
int eventfd_write(int fd, eventfd_t value) {
  return checked(sys_wait(write, fd, &value, sizeof value)) < 0 ? -1 : 0;
}
int signalfd(int fd, const sigset_t *set, int flags) {
  return checked(sys(signalfd4, fd, set, KERNEL_SIGSET_SIZE, flags));
}
int timerfd_create(int clock, int flags) { return checked(sys(timerfd_create, clock, flags)); }
int timerfd_gettime(int fd, struct itimerspec *value) {
  return checked(sys(timerfd_gettime, fd, value));
}
int timerfd_settime(int fd, int flags, const struct itimerspec *value, struct itimerspec *old) {
  return checked(sys(timerfd_settime, fd, flags, value, old));
}
int inotify_init1(int flags) { return checked(sys(inotify_init1, flags)); }
int inotify_init(void) { return inotify_init1(0); }
int inotify_add_watch(int fd, const char *path, uint32_t events) {
  return checked(sys(inotify_add_watch, fd, path, events));
}
int inotify_rm_watch(int fd, int watch) { return checked(sys(inotify_rm_watch, fd, watch)); }

ssize_t sendfile(int to, int from, off_t *offset, size_t size) {
  return checked(sys(sendfile, to, from, offset, size));
}
ssize_t splice(int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags) {
  return checked(sys_wait(splice, from, from_at, to, to_at, size, flags));
}
ssize_t copy_file_range(int from, off_t *from_at, int to, off_t *to_at, size_t size,
                        unsigned flags) {
  return checked(sys_wait(copy_file_range, from, from_at, to, to_at, size, flags));
}
ssize_t readahead(int fd, off_t at, size_t size) { return checked(sys(readahead, fd, at, size)); }
int fallocate(int fd, int mode, off_t at, off_t size) {
  return checked(sys_wait(fallocate, fd, mode, at, size));
}
int sync_file_range(int fd, off_t at, off_t size, unsigned flags) {
  return checked(sys_wait(sync_file_range, fd, at, size, flags));
}
int syncfs(int fd) { return checked(sys(syncfs, fd)); }
int unshare(int flags) { return checked(sys(unshare, flags)); }
int setns(int fd, int kind) { return checked(sys(setns, fd, kind)); }
int close_range(unsigned first, unsigned last, int flags) {
  return checked(sys(close_range, first, last, flags));
}

void closefrom(int first) {
  if (first < 0) first = 0;
  if (sys(close_range, first, ~0U, 0))
    for (int fd = getdtablesize(); fd-- > first;) sys(close, fd);
}

/* Each operation comes for a path, for a link itself and for a descriptor. */
#define ATTRIBUTE_CALLS(prefix, type)                                                              \
  ssize_t prefix##getxattr(type file, const char *name, void *value, size_t size) {                \
    return checked(sys(prefix##getxattr, file, name, value, size));                                \
  }                                                                                                \
  int prefix##setxattr(type file, const char *name, const void *value, size_t size, int flags) {   \
    return checked(sys(prefix##setxattr, file, name, value, size, flags));                         \
  }                                                                                                \
  ssize_t prefix##listxattr(type file, char *names, size_t size) {                                 \
    return checked(sys(prefix##listxattr, file, names, size));                                     \
  }                                                                                                \
  int prefix##removexattr(type file, const char *name) {                                           \
    return checked(sys(prefix##removexattr, file, name));                                          \
  }
ATTRIBUTE_CALLS(, const char *)
ATTRIBUTE_CALLS(l, const char *)
ATTRIBUTE_CALLS(f, int)
