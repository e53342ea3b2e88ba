/* A stream's position, buffering, state and lock. */
#include "stdio/stream.h"
#include <stdio_ext.h>
#include <stdlib.h>

static off_t tell(FILE *stream) {
  if (stream->flags & WRITING && stream->write_at != stream->buffer) {
    off_t base = stream->device->seek(stream, 0, stream->flags & APPENDS ? SEEK_END : SEEK_CUR);
    return base < 0 ? -1 : base + (stream->write_at - stream->buffer);
  }
  off_t base = stream->position >= 0 ? stream->position : stream->device->seek(stream, 0, SEEK_CUR);
  return base < 0 ? -1 : base - (stream->read_end - stream->read_at);
}

/* Moves within what has been read already, if the target lies there. */
static bool seek_in_buffer(FILE *stream, off_t offset, int whence) {
  if ((stream->flags & (READING | PUSHED_BACK)) != READING || stream->position < 0 ||
      whence == SEEK_END)
    return false;
  u64 behind = whence == SEEK_SET ? stream->position - (u64)offset
                                  : stream->read_end - stream->read_at - (u64)offset;
  if (!behind || behind > (u64)(stream->read_end - stream->buffer)) return false;
  stream->read_at = stream->read_end - behind;
  return true;
}

static int seek(FILE *stream, off_t offset, int whence) {
  if ((unsigned)whence > SEEK_END) return fail(EINVAL);
  if (!seek_in_buffer(stream, offset, whence)) {
    if (stream->flags & WRITING && __flush_stream(stream)) return -1;
    if (whence == SEEK_CUR) offset -= stream->read_end - stream->read_at;
    if ((offset = stream->device->seek(stream, offset, whence)) < 0) return -1;
    stream->read_at = stream->read_end;
    __flush_stream(stream);
    stream->position = offset;
  }
  stream->flags &= ~AT_EOF;
  return 0;
}

int fseek(FILE *stream, long offset, int whence) {
  lock_stream(stream);
  int result = seek(stream, offset, whence);
  unlock_stream(stream);
  return result;
}
ALIAS(fseeko, fseek);
ALIAS(fseeko64, fseek);

long ftell(FILE *stream) {
  lock_stream(stream);
  off_t position = tell(stream);
  unlock_stream(stream);
  return position;
}
ALIAS(ftello, ftell);
ALIAS(ftello64, ftell);

void rewind(FILE *stream) {
  fseek(stream, 0, SEEK_SET);
  clearerr(stream);
}

int fgetpos(FILE *stream, fpos_t *position) {
  *position = (fpos_t){.__offset = ftell(stream)};
  return position->__offset < 0 ? -1 : 0;
}

int fsetpos(FILE *stream, const fpos_t *position) {
  return fseek(stream, position->__offset, SEEK_SET);
}

static int change_buffer(FILE *stream, u8 *space, int mode, size_t size) {
  // Input that a pipe cannot take back would be lost.
  if (__flush_stream(stream) || stream->read_at != stream->read_end) return -1;
  u8 *old = stream->flags & OWNS_BUFFER ? stream->buffer - PUSHBACK : NULL;
  size_t capacity = stream->buffer_end - stream->buffer;
  if (mode == _IONBF) {
    set_buffer(stream, stream->tiny_buffer + PUSHBACK, 1);
    stream->flags &= ~OWNS_BUFFER;
  } else if (size > capacity || capacity == 1) {
    // The caller's array is used only if it is an improvement: it too often goes out of scope.
    bool allocates = !space || size <= 2 * PUSHBACK;
    if (allocates && !(space = malloc(size = max_size(min_size(size, 1 << 30), BUFSIZ) + PUSHBACK)))
      return -1;
    set_buffer(stream, space + PUSHBACK, size - PUSHBACK);
    stream->flags = allocates ? stream->flags | OWNS_BUFFER : stream->flags & ~OWNS_BUFFER;
  } else {
    old = NULL;
  }
  free(old);
  stream->flags &= ~(BUFFERING_UNDECIDED | LINE_BUFFERED | UNBUFFERED);
  stream->flags |= mode == _IONBF ? UNBUFFERED : mode == _IOLBF ? LINE_BUFFERED : 0;
  return 0;
}

int setvbuf(FILE *stream, char *space, int mode, size_t size) {
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return fail(EINVAL);
  lock_stream(stream);
  int result = change_buffer(stream, (u8 *)space, mode, size);
  unlock_stream(stream);
  return result;
}

void setbuf(FILE *stream, char *space) { setvbuf(stream, space, space ? _IOFBF : _IONBF, BUFSIZ); }
void setbuffer(FILE *stream, char *space, size_t size) {
  setvbuf(stream, space, space ? _IOFBF : _IONBF, size);
}
void setlinebuf(FILE *stream) { setvbuf(stream, NULL, _IOLBF, 0); }

int feof(FILE *stream) { return !!(stream->flags & AT_EOF); }
int ferror(FILE *stream) { return !!(stream->flags & HAS_ERROR); }
int fileno(FILE *stream) { return stream->fd < 0 ? fail(EBADF) : stream->fd; }

void clearerr(FILE *stream) {
  lock_stream(stream);
  stream->flags &= ~(AT_EOF | HAS_ERROR);
  unlock_stream(stream);
}
ALIAS(feof_unlocked, feof);
ALIAS(ferror_unlocked, ferror);
ALIAS(fileno_unlocked, fileno);
ALIAS(clearerr_unlocked, clearerr);

void flockfile(FILE *stream) { __lock_stream(stream); }
void funlockfile(FILE *stream) { __unlock_stream(stream); }

int ftrylockfile(FILE *stream) {
  if (stream->lock_owner != &__self && !try_lock(&stream->lock)) return -1;
  stream->lock_owner = &__self;
  stream->lock_depth++;
  return 0;
}

size_t __fbufsize(FILE *stream) { return stream->buffer_end - stream->buffer; }
size_t __fpending(FILE *stream) {
  return stream->flags & WRITING ? stream->write_at - stream->buffer : 0;
}
size_t __freadahead(FILE *stream) { return stream->read_end - stream->read_at; }
int __flbf(FILE *stream) { return !!(stream->flags & LINE_BUFFERED); }
int __freadable(FILE *stream) { return !!(stream->flags & CAN_READ); }
int __fwritable(FILE *stream) { return !!(stream->flags & CAN_WRITE); }
int __freading(FILE *stream) { return stream->flags & READING || !(stream->flags & CAN_WRITE); }
int __fwriting(FILE *stream) { return stream->flags & WRITING || !(stream->flags & CAN_READ); }
void __fseterr(FILE *stream) { stream->flags |= HAS_ERROR; }

void __fpurge(FILE *stream) {
  stream->flags &= ~(READING | WRITING | PUSHED_BACK);
  set_buffer(stream, stream->buffer, stream->buffer_end - stream->buffer);
}
