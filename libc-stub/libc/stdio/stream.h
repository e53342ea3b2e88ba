/* The inside of a FILE.
 *
 * One buffer serves for reading or for writing at a time. The window of the other direction is
 * empty, as is the write window of a stream that is not fully buffered, so each fast path is one
 * comparison. The leading fields and two flags are where glibc has them, because its headers inline
 * `getc_unlocked` and the like into objects that may be linked with this library. */
#pragma once
#include "internal.h"
#include <stdio.h>
#include <string.h>

enum {
  CAN_READ = 1 << 0,
  CAN_WRITE = 1 << 1,
  APPENDS = 1 << 2,
  WRITING = 1 << 3,
  AT_EOF = 1 << 4,
  HAS_ERROR = 1 << 5,
  READING = 1 << 6,
  /* Line buffered if it proves to be a terminal. */
  BUFFERING_UNDECIDED = 1 << 7,
  LINE_BUFFERED = 1 << 8,
  UNBUFFERED = 1 << 9,
  /* `ungetc` has made the buffer differ from the file. */
  PUSHED_BACK = 1 << 10,
  ALLOCATED = 1 << 11,
  OWNS_BUFFER = 1 << 12,
};

/* Bytes reserved before every buffer, for `ungetc`. */
enum { PUSHBACK = 16 };

/* Where the bytes go. Each operation returns -1 and sets errno on failure. */
struct device {
  ssize_t (*read)(FILE *, void *, size_t);
  ssize_t (*write)(FILE *, const void *, size_t);
  off_t (*seek)(FILE *, off_t, int);
  int (*close)(FILE *);
};

struct _IO_FILE {
  int flags, fd;
  u8 *read_at, *read_end, *buffer, *buffer_end, *write_at, *write_end;
  const struct device *device;
  /* The file position of `read_end`, or -1 if unknown. */
  off_t position;
  int lock, lock_depth;
  struct thread *lock_owner;
  /* Positive once wide, negative once `fwide` has made it narrow. */
  int orientation;
  int child_process;
  FILE *next, *previous;
  u8 tiny_buffer[PUSHBACK + 1];
};

extern const struct device __file_device;

void __lock_stream(FILE *), __unlock_stream(FILE *);

ALWAYS_INLINE void lock_stream(FILE *stream) {
  if (__libc.threaded) __lock_stream(stream);
}

ALWAYS_INLINE void unlock_stream(FILE *stream) {
  if (__libc.threaded) __unlock_stream(stream);
}

/* The functions below expect the stream to be locked. */

/* The slow paths of `getc` and `putc`. */
int __uflow(FILE *), __overflow(FILE *, int byte);
/* Makes input available in the buffer. Returns false at the end or on an error. */
bool __fill_stream(FILE *);
size_t __read_stream(FILE *, void *data, size_t size);
size_t __write_stream_slowly(FILE *, const void *data, size_t size);
int __unget_byte(FILE *, int byte);
/* Writes pending output, or gives back input that was read ahead. Returns 0 or EOF. */
int __flush_stream(FILE *);

ALWAYS_INLINE int get_byte(FILE *stream) {
  return likely(stream->read_at < stream->read_end) ? *stream->read_at++ : __uflow(stream);
}

ALWAYS_INLINE int put_byte(FILE *stream, u8 byte) {
  return likely(stream->write_at < stream->write_end) ? *stream->write_at++ = byte
                                                      : __overflow(stream, byte);
}

ALWAYS_INLINE size_t write_stream(FILE *stream, const void *data, size_t size) {
  if (unlikely(stream->write_end - stream->write_at <= (long)size))
    return __write_stream_slowly(stream, data, size);
  u8 *at = stream->write_at;
  stream->write_at += size;
  memcpy(at, data, size);
  return size;
}

ALWAYS_INLINE void set_buffer(FILE *stream, u8 *buffer, size_t size) {
  stream->read_at = stream->read_end = stream->write_at = stream->write_end = stream->buffer =
      buffer;
  stream->buffer_end = buffer + size;
}

/* The list of open streams, whose lock is taken before any stream's. */
extern FILE *__streams;
extern int __streams_lock;

/* The stream flags for an `fopen` mode, or 0 with errno set; and the flags for `open`. */
int __parse_mode(const char *mode, int *open_flags);
/* Allocates and lists a stream. The `size` zero bytes begin with the FILE. */
FILE *__new_stream(size_t size, int flags, const struct device *, int fd);
