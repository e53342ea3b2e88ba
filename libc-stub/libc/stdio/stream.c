/* Buffering, and the standard streams. */
#include "stdio/stream.h"
#include <sys/ioctl.h>

static ssize_t read_file(FILE *stream, void *data, size_t size) {
  return checked(sys_wait(read, stream->fd, data, size));
}
static ssize_t write_file(FILE *stream, const void *data, size_t size) {
  return checked(sys_wait(write, stream->fd, data, size));
}
static off_t seek_file(FILE *stream, off_t offset, int whence) {
  return checked(sys(lseek, stream->fd, offset, whence));
}
static int close_file(FILE *stream) { return checked(sys(close, stream->fd)); }
const struct device __file_device = {read_file, write_file, seek_file, close_file};

/* With glibc's size, output that shares a pipe with stderr interleaves as users are used to. */
enum { STANDARD_SIZE = 4096 };
static u8 input_buffer[PUSHBACK + STANDARD_SIZE], output_buffer[PUSHBACK + STANDARD_SIZE];
static FILE standard[3];

#define STANDARD(number, mode, space, size, before, after)                                         \
  {.flags = mode,                                                                                  \
   .fd = number,                                                                                   \
   .device = &__file_device,                                                                       \
   .position = -1,                                                                                 \
   .buffer = space + PUSHBACK,                                                                     \
   .buffer_end = space + PUSHBACK + size,                                                          \
   .previous = before,                                                                             \
   .next = after}
static FILE standard[3] = {
    STANDARD(0, CAN_READ | BUFFERING_UNDECIDED, input_buffer, STANDARD_SIZE, NULL, standard + 1),
    STANDARD(1, CAN_WRITE | BUFFERING_UNDECIDED, output_buffer, STANDARD_SIZE, standard,
             standard + 2),
    STANDARD(2, CAN_WRITE | UNBUFFERED, standard[2].tiny_buffer, 1, standard + 1, NULL),
};
FILE *stdin = &standard[0], *stdout = &standard[1], *stderr = &standard[2];
FILE *__streams = standard;
int __streams_lock;

void __lock_stream(FILE *stream) {
  if (__atomic_load_n(&stream->lock_owner, __ATOMIC_RELAXED) != &__self) {
    if (!try_lock(&stream->lock)) __lock_contended(&stream->lock);
    __atomic_store_n(&stream->lock_owner, &__self, __ATOMIC_RELAXED);
  }
  stream->lock_depth++;
}

void __unlock_stream(FILE *stream) {
  if (stream->lock_owner != &__self || --stream->lock_depth) return;
  __atomic_store_n(&stream->lock_owner, NULL, __ATOMIC_RELAXED);
  unlock(&stream->lock);
}

/* Takes no stream's lock: a thread that is blocked in `fgets` must not hold up the exit. */
static void flush_at_exit(void) {
  lock(&__streams_lock);
  for (FILE *stream = __streams; stream; stream = stream->next) {
    if (stream->flags & WRITING) lock_stream(stream);
    if (stream->flags & WRITING || !stream->lock) __flush_stream(stream);
  }
  unlock(&__streams_lock);
}

/* Returns how much was written. */
static size_t write_all(FILE *stream, const u8 *data, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t written = stream->device->write(stream, data + done, size - done);
    if (written <= 0) {
      stream->flags |= HAS_ERROR;
      break;
    }
    done += written;
  }
  return done;
}

static bool write_buffer(FILE *stream) {
  size_t pending = stream->write_at - stream->buffer;
  stream->write_at = stream->buffer;
  return write_all(stream, stream->buffer, pending) == pending;
}

int __flush_stream(FILE *stream) {
  bool ok = true;
  stream->position = -1;
  if (stream->flags & WRITING) {
    ok = write_buffer(stream);
  } else if (stream->read_at != stream->read_end) {
    // A pipe cannot take its input back, so the stream keeps it.
    int saved = errno;
    ok = stream->device->seek(stream, stream->read_at - stream->read_end, SEEK_CUR) >= 0;
    errno = saved;
    if (!ok) return 0;
  }
  stream->flags &= ~(READING | WRITING | PUSHED_BACK);
  set_buffer(stream, stream->buffer, stream->buffer_end - stream->buffer);
  return ok ? 0 : EOF;
}

/* Turns the stream to READING or WRITING, if it has the `permission`. */
static bool begin(FILE *stream, int direction, int permission) {
  if (stream->flags & direction) return true;
  if (!(stream->flags & permission)) {
    stream->flags |= HAS_ERROR;
    errno = EBADF;
    return false;
  }
  if (stream->flags & (READING | WRITING) && __flush_stream(stream)) return false;
  if (stream->flags & BUFFERING_UNDECIDED &&
      !sys(ioctl, stream->fd, TIOCGWINSZ, &(struct winsize){0}))
    stream->flags |= LINE_BUFFERED;
  stream->flags = (stream->flags & ~(BUFFERING_UNDECIDED | READING)) | direction;
  set_buffer(stream, stream->buffer, stream->buffer_end - stream->buffer);
  if (direction == WRITING) stream->position = -1;
  if (direction == WRITING && !(stream->flags & (LINE_BUFFERED | UNBUFFERED)))
    stream->write_end = stream->buffer_end;
  __libc.flush_streams = flush_at_exit;
  return true;
}

/* Fills the buffer; what then remains goes straight out in whole buffers, and the rest waits. */
static size_t write_buffered(FILE *stream, const u8 *data, size_t size) {
  size_t done = 0, room = stream->buffer_end - stream->write_at;
  if (size > room) {
    if (stream->write_at != stream->buffer) {
      memcpy(stream->write_at, data, done = room);
      stream->write_at += room;
      if (!write_buffer(stream)) return 0;
    }
    size_t direct = size - done - (size - done) % (stream->buffer_end - stream->buffer);
    size_t written = write_all(stream, data + done, direct);
    done += written;
    if (written < direct) return done;
  }
  memcpy(stream->write_at, data + done, size - done);
  stream->write_at += size - done;
  return size;
}

size_t __write_stream_slowly(FILE *stream, const void *data, size_t size) {
  if (!size || !begin(stream, WRITING, CAN_WRITE)) return 0;
  if (stream->flags & UNBUFFERED) return write_all(stream, data, size);
  const u8 *bytes = data;
  size_t lines = stream->flags & LINE_BUFFERED ? size : 0;
  while (lines && bytes[lines - 1] != '\n') lines--;
  if (lines && (write_buffered(stream, bytes, lines) < lines || !write_buffer(stream))) return 0;
  return lines + write_buffered(stream, bytes + lines, size - lines);
}

int __overflow(FILE *stream, int byte) {
  return __write_stream_slowly(stream, &(u8){byte}, 1) ? (u8)byte : EOF;
}

/* One read from the device. Returns 0 at the end or on an error. */
static size_t read_some(FILE *stream, u8 *data, size_t size) {
  if (!begin(stream, READING, CAN_READ) || stream->flags & AT_EOF) return 0;
  // A prompt must show before the program waits for the answer.
  FILE *output = &standard[1];
  if (stream->flags & (LINE_BUFFERED | UNBUFFERED) && output->flags & LINE_BUFFERED) {
    lock_stream(output);
    if (output->flags & WRITING) write_buffer(output);
    unlock_stream(output);
  }
  ssize_t count = stream->device->read(stream, data, size);
  if (count <= 0) {
    stream->flags |= count ? HAS_ERROR : AT_EOF;
    return 0;
  }
  if (stream->position >= 0) stream->position += count;
  stream->flags &= ~PUSHED_BACK;
  stream->read_at = stream->read_end = stream->buffer;
  return count;
}

bool __fill_stream(FILE *stream) {
  if (stream->read_at < stream->read_end) return true;
  size_t count = read_some(stream, stream->buffer, stream->buffer_end - stream->buffer);
  if (count) stream->read_end += count;
  return count;
}

int __uflow(FILE *stream) { return __fill_stream(stream) ? *stream->read_at++ : EOF; }

size_t __read_stream(FILE *stream, void *data, size_t size) {
  u8 *at = data, *end = at + size;
  while (at < end) {
    size_t count = 0, wanted = end - at;
    if (stream->read_at == stream->read_end &&
        wanted >= (size_t)(stream->buffer_end - stream->buffer)) {
      count = read_some(stream, at, wanted);
    } else if (__fill_stream(stream)) {
      memcpy(at, stream->read_at, count = min_size(wanted, stream->read_end - stream->read_at));
      stream->read_at += count;
    }
    if (!count) break;
    at += count;
  }
  return at - (u8 *)data;
}

int __unget_byte(FILE *stream, int byte) {
  if (byte == EOF || !begin(stream, READING, CAN_READ) ||
      stream->read_at == stream->buffer - PUSHBACK)
    return EOF;
  if (--stream->read_at < stream->buffer || *stream->read_at != (u8)byte)
    stream->flags |= PUSHED_BACK;
  stream->flags &= ~AT_EOF;
  return *stream->read_at = byte;
}
