/* Descriptors: opening, reading, writing and waiting. */
#include "internal.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/uio.h>
#include <unistd.h>

/* The optional last argument, as a word. */
#define OPTIONAL(type, last, present)                                                              \
  ({                                                                                               \
    va_list list;                                                                                  \
    va_start(list, last);                                                                          \
    type value = (present) ? va_arg(list, type) : 0;                                               \
    va_end(list);                                                                                  \
    value;                                                                                         \
  })

static bool takes_mode(int flags) { return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE; }

int openat(int folder, const char *path, int flags, ...) {
  return checked(sys_wait(openat, folder, path, flags, OPTIONAL(mode_t, flags, takes_mode(flags))));
}
int open(const char *path, int flags, ...) {
  return checked(
      sys_wait(openat, AT_FDCWD, path, flags, OPTIONAL(mode_t, flags, takes_mode(flags))));
}
int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
int close(int fd) { return checked(sys_wait(close, fd)); }

int fcntl(int fd, int command, ...) {
  long argument = OPTIONAL(long, command, true);
  return checked(command == F_SETLKW || command == F_OFD_SETLKW
                     ? sys_wait(fcntl, fd, command, argument)
                     : sys(fcntl, fd, command, argument));
}

int ioctl(int fd, unsigned long request, ...) {
  return checked(sys(ioctl, fd, request, OPTIONAL(long, request, true)));
}

ssize_t read(int fd, void *data, size_t size) { return checked(sys_wait(read, fd, data, size)); }
ssize_t write(int fd, const void *data, size_t size) {
  return checked(sys_wait(write, fd, data, size));
}
ssize_t pread(int fd, void *data, size_t size, off_t at) {
  return checked(sys_wait(pread64, fd, data, size, at));
}
ssize_t pwrite(int fd, const void *data, size_t size, off_t at) {
  return checked(sys_wait(pwrite64, fd, data, size, at));
}
ssize_t readv(int fd, const struct iovec *parts, int count) {
  return checked(sys_wait(readv, fd, parts, count));
}
ssize_t writev(int fd, const struct iovec *parts, int count) {
  return checked(sys_wait(writev, fd, parts, count));
}
ssize_t preadv(int fd, const struct iovec *parts, int count, off_t at) {
  return checked(sys_wait(preadv, fd, parts, count, at));
}
ssize_t pwritev(int fd, const struct iovec *parts, int count, off_t at) {
  return checked(sys_wait(pwritev, fd, parts, count, at));
}
off_t lseek(int fd, off_t offset, int whence) { return checked(sys(lseek, fd, offset, whence)); }
int ftruncate(int fd, off_t size) { return checked(sys(ftruncate, fd, size)); }
int fsync(int fd) { return checked(sys_wait(fsync, fd)); }
int fdatasync(int fd) { return checked(sys_wait(fdatasync, fd)); }
int posix_fadvise(int fd, off_t at, off_t size, int advice) {
  return -sys(fadvise64, fd, at, size, advice);
}
int posix_fallocate(int fd, off_t at, off_t size) { return -sys(fallocate, fd, 0, at, size); }

ALIAS(open64, open);
ALIAS(openat64, openat);
ALIAS(fcntl64, fcntl);
ALIAS(pread64, pread);
ALIAS(pwrite64, pwrite);
ALIAS(lseek64, lseek);
ALIAS(ftruncate64, ftruncate);

int dup(int fd) { return checked(sys(dup, fd)); }
int dup3(int fd, int copy, int flags) { return checked(sys(dup3, fd, copy, flags)); }
int dup2(int fd, int copy) {
  return fd != copy                             ? checked(sys(dup3, fd, copy, 0))
         : checked(sys(fcntl, fd, F_GETFD)) < 0 ? -1
                                                : fd;
}
int pipe2(int ends[2], int flags) { return checked(sys(pipe2, ends, flags)); }
int pipe(int ends[2]) { return checked(sys(pipe2, ends, 0)); }
int flock(int fd, int operation) { return checked(sys(flock, fd, operation)); }

int lockf(int fd, int command, off_t size) {
  struct flock range = {
      .l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = size};
  if ((unsigned)command > F_TEST) return fail(EINVAL);
  if (command != F_TEST) return fcntl(fd, command == F_LOCK ? F_SETLKW : F_SETLK, &range);
  return fcntl(fd, F_GETLK, &range) ? -1 : range.l_type == F_UNLCK ? 0 : fail(EACCES);
}

/* The kernel updates timeouts, so those that are const go as copies. */
int ppoll(struct pollfd *entries, nfds_t count, const struct timespec *timeout,
          const sigset_t *mask) {
  return checked(sys_wait(ppoll, entries, count, timeout ? (struct timespec[]){*timeout} : NULL,
                          mask, KERNEL_SIGSET_SIZE));
}

int poll(struct pollfd *entries, nfds_t count, int milliseconds) {
  struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  return checked(sys_wait(ppoll, entries, count, milliseconds < 0 ? NULL : &timeout));
}

int pause(void) { return checked(sys_wait(ppoll, NULL, 0, NULL)); }

int pselect(int limit, fd_set *readable, fd_set *writable, fd_set *exceptional,
            const struct timespec *timeout, const sigset_t *mask) {
  long sized_mask[] = {(long)mask, KERNEL_SIGSET_SIZE};
  return checked(sys_wait(pselect6, limit, readable, writable, exceptional,
                          timeout ? (struct timespec[]){*timeout} : NULL, sized_mask));
}

int select(int limit, fd_set *readable, fd_set *writable, fd_set *exceptional,
           struct timeval *timeout) {
  struct timespec left = {0};
  if (timeout)
    left = (struct timespec){timeout->tv_sec + timeout->tv_usec / 1000000,
                             timeout->tv_usec % 1000000 * 1000};
  int result =
      checked(sys_wait(pselect6, limit, readable, writable, exceptional, timeout ? &left : NULL));
  if (timeout) *timeout = (struct timeval){left.tv_sec, left.tv_nsec / 1000};
  return result;
}
