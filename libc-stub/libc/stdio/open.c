/* Opening and closing streams, and ISO C's operations on files. */
#include "stdio/stream.h"
#include <fcntl.h>
#include <stdlib.h>

int __parse_mode(const char *mode, int *open_flags) {
  int flags;
  switch (*mode) {
  case 'r': flags = CAN_READ, *open_flags = 0; break;
  case 'w': flags = CAN_WRITE, *open_flags = O_CREAT | O_TRUNC; break;
  case 'a': flags = CAN_WRITE | APPENDS, *open_flags = O_CREAT | O_APPEND; break;
  default: return errno = EINVAL, 0;
  }
  while (*++mode && *mode != ',') {
    if (*mode == '+') flags |= CAN_READ | CAN_WRITE;
    if (*mode == 'x') *open_flags |= O_EXCL;
    if (*mode == 'e') *open_flags |= O_CLOEXEC;
  }
  if (flags & CAN_WRITE) *open_flags |= flags & CAN_READ ? O_RDWR : O_WRONLY;
  return flags;
}

FILE *__new_stream(size_t size, int flags, const struct device *device, int fd) {
  FILE *stream = malloc(size + PUSHBACK + BUFSIZ);
  if (!stream) return NULL;
  memset(stream, 0, size);
  *stream = (FILE){.flags = flags | ALLOCATED, .fd = fd, .device = device, .position = -1};
  set_buffer(stream, (u8 *)stream + size + PUSHBACK, BUFSIZ);
  lock(&__streams_lock);
  if ((stream->next = __streams)) __streams->previous = stream;
  __streams = stream;
  unlock(&__streams_lock);
  return stream;
}

/* Returns the descriptor, or -1. */
static int open_file(const char *path, int open_flags) {
  int fd = checked(sys_wait(openat, AT_FDCWD, path, open_flags, 0666));
  if (fd >= 0 && (open_flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY))
    sys(lseek, fd, 0, SEEK_END);
  return fd;
}

/* Takes over `fd`, even on failure. */
static FILE *adopt(int fd, int flags) {
  if (fd < 0) return NULL;
  FILE *stream = __new_stream(sizeof(FILE), flags | BUFFERING_UNDECIDED, &__file_device, fd);
  if (!stream) sys(close, fd);
  return stream;
}

FILE *fopen(const char *path, const char *mode) {
  int open_flags, flags = __parse_mode(mode, &open_flags);
  return flags ? adopt(open_file(path, open_flags), flags) : NULL;
}
ALIAS(fopen64, fopen);

FILE *fdopen(int fd, const char *mode) {
  int open_flags, flags = __parse_mode(mode, &open_flags),
                  actual = checked(sys(fcntl, fd, F_GETFL));
  if (!flags || actual < 0) return NULL;
  if ((actual & O_ACCMODE) != O_RDWR && (actual & O_ACCMODE) != (open_flags & O_ACCMODE))
    return fail_null(EINVAL);
  if (open_flags & O_CLOEXEC) sys(fcntl, fd, F_SETFD, FD_CLOEXEC);
  if (open_flags & ~actual & O_APPEND) sys(fcntl, fd, F_SETFL, actual | O_APPEND);
  return __new_stream(sizeof(FILE), flags | BUFFERING_UNDECIDED | (actual & O_APPEND ? APPENDS : 0),
                      &__file_device, fd);
}

/* Flushes the stream and closes its device, leaving it unable to read or write. */
static int shut(FILE *stream) {
  if (!(stream->flags & (CAN_READ | CAN_WRITE))) return fail(EBADF);
  int result = __flush_stream(stream);
  if (stream->device->close(stream)) result = EOF;
  stream->flags &= ALLOCATED | OWNS_BUFFER | UNBUFFERED;
  stream->fd = -1;
  stream->orientation = 0;
  set_buffer(stream, stream->buffer, stream->buffer_end - stream->buffer);
  return result;
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
  int open_flags, flags = __parse_mode(mode, &open_flags), fd = -1;
  lock_stream(stream);
  __flush_stream(stream);
  int old_fd = stream->fd;
  char own_path[32] = "/proc/self/fd/", digits[12] = {0};
  if (!path) path = strcat(own_path, __format_decimal(digits + 11, (unsigned)old_fd));
  if (flags) fd = open_file(path, open_flags);

  // The stream keeps its descriptor's number, which matters for the standard ones.
  int saved = errno;
  if (fd == old_fd) stream->fd = -1;
  shut(stream);
  errno = saved;
  if (fd >= 0) {
    if (old_fd >= 0 && fd != old_fd && sys(dup3, fd, old_fd, open_flags & O_CLOEXEC) >= 0)
      sys(close, fd), fd = old_fd;
    stream->fd = fd;
    stream->device = &__file_device;
    stream->flags |= flags | BUFFERING_UNDECIDED;
  }
  unlock_stream(stream);
  return fd < 0 ? NULL : stream;
}
ALIAS(freopen64, freopen);

int fclose(FILE *stream) {
  bool allocated = stream->flags & ALLOCATED;
  if (allocated) {
    lock(&__streams_lock);
    if (stream->next) stream->next->previous = stream->previous;
    *(stream->previous ? &stream->previous->next : &__streams) = stream->next;
    unlock(&__streams_lock);
  }
  lock_stream(stream);
  int result = shut(stream);
  unlock_stream(stream);
  if (allocated && stream->flags & OWNS_BUFFER) free(stream->buffer - PUSHBACK);
  if (allocated) free(stream);
  return result;
}

FILE *tmpfile(void) {
  char path[] = P_tmpdir "/tmpfXXXXXX";
  int fd = checked(__make_temporary(path, 0, __create_new_file, 0));
  if (fd >= 0) sys(unlinkat, AT_FDCWD, path, 0);
  return adopt(fd, CAN_READ | CAN_WRITE);
}
ALIAS(tmpfile64, tmpfile);

int remove(const char *path) {
  long result = sys(unlinkat, AT_FDCWD, path, 0);
  return checked(result == -EISDIR ? sys(unlinkat, AT_FDCWD, path, AT_REMOVEDIR) : result);
}

int rename(const char *from, const char *to) {
  return checked(sys(renameat2, AT_FDCWD, from, AT_FDCWD, to, 0));
}
