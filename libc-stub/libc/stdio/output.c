/* Unformatted output. */
#include "stdio/stream.h"

static NOINLINE int put_locked(int byte, FILE *stream) {
  __lock_stream(stream);
  byte = put_byte(stream, byte);
  __unlock_stream(stream);
  return byte;
}

int fputc(int byte, FILE *stream) {
  return unlikely(__libc.threaded) ? put_locked(byte, stream) : put_byte(stream, byte);
}
ALIAS(putc, fputc);
int putchar(int byte) {
  return unlikely(__libc.threaded) ? put_locked(byte, stdout) : put_byte(stdout, byte);
}

int putc_unlocked(int byte, FILE *stream) { return put_byte(stream, byte); }
ALIAS(fputc_unlocked, putc_unlocked);
int putchar_unlocked(int byte) { return put_byte(stdout, byte); }

size_t fwrite(const void *data, size_t each, size_t count, FILE *stream) {
  size_t size = each * count;
  if (!size) return 0;
  lock_stream(stream);
  size_t written = write_stream(stream, data, size);
  unlock_stream(stream);
  return written == size ? count : written / each;
}
ALIAS(fwrite_unlocked, fwrite);

int fputs(const char *text, FILE *stream) {
  size_t length = strlen(text);
  lock_stream(stream);
  bool ok = write_stream(stream, text, length) == length;
  unlock_stream(stream);
  return ok ? 1 : EOF;
}
ALIAS(fputs_unlocked, fputs);

int puts(const char *text) {
  FILE *stream = stdout;
  size_t length = strlen(text);
  lock_stream(stream);
  bool ok = write_stream(stream, text, length) == length && put_byte(stream, '\n') != EOF;
  unlock_stream(stream);
  return ok ? (int)min_size(length + 1, INT_MAX) : EOF;
}

int fflush(FILE *stream) {
  int result = 0;
  if (stream) {
    lock_stream(stream);
    result = __flush_stream(stream);
    unlock_stream(stream);
    return result;
  }
  lock(&__streams_lock);
  for (stream = __streams; stream; stream = stream->next) {
    if (!(stream->flags & WRITING)) continue;
    lock_stream(stream);
    result |= __flush_stream(stream);
    unlock_stream(stream);
  }
  unlock(&__streams_lock);
  return result;
}
ALIAS(fflush_unlocked, fflush);
