/* Unformatted input. */
#include "stdio/stream.h"
#include <stdlib.h>

static NOINLINE int get_locked(FILE *stream) {
  __lock_stream(stream);
  int byte = get_byte(stream);
  __unlock_stream(stream);
  return byte;
}

int fgetc(FILE *stream) {
  return unlikely(__libc.threaded) ? get_locked(stream) : get_byte(stream);
}
ALIAS(getc, fgetc);
int getchar(void) { return unlikely(__libc.threaded) ? get_locked(stdin) : get_byte(stdin); }

int getc_unlocked(FILE *stream) { return get_byte(stream); }
ALIAS(fgetc_unlocked, getc_unlocked);
int getchar_unlocked(void) { return get_byte(stdin); }

int ungetc(int byte, FILE *stream) {
  lock_stream(stream);
  byte = __unget_byte(stream, byte);
  unlock_stream(stream);
  return byte;
}

size_t fread(void *data, size_t each, size_t count, FILE *stream) {
  size_t size = each * count;
  if (!size) return 0;
  lock_stream(stream);
  size_t done = __read_stream(stream, data, size);
  unlock_stream(stream);
  return done == size ? count : done / each;
}
ALIAS(fread_unlocked, fread);

/* Reads up to `limit` bytes, stopping after `delimiter`. Returns how many, or -1 on an error. */
static ssize_t read_until(FILE *stream, char *to, size_t limit, int delimiter) {
  size_t done = 0;
  for (const u8 *found = NULL; !found && done < limit;) {
    if (stream->read_at == stream->read_end && !__fill_stream(stream))
      return stream->flags & AT_EOF || (done && errno == EAGAIN) ? (ssize_t)done : -1;
    size_t count = min_size(stream->read_end - stream->read_at, limit - done);
    if ((found = memchr(stream->read_at, delimiter, count))) count = found + 1 - stream->read_at;
    memcpy(to + done, stream->read_at, count);
    stream->read_at += count;
    done += count;
  }
  return done;
}

char *fgets(char *line, int size, FILE *stream) {
  if (size < 1) return NULL;
  lock_stream(stream);
  ssize_t length = read_until(stream, line, size - 1, '\n');
  unlock_stream(stream);
  if (length < (size > 1)) return NULL;
  line[length] = 0;
  return line;
}
ALIAS(fgets_unlocked, fgets);

char *gets(char *line) {
  lock_stream(stdin);
  ssize_t length = read_until(stdin, line, SSIZE_MAX, '\n');
  unlock_stream(stdin);
  if (length <= 0) return NULL;
  line[length - (line[length - 1] == '\n')] = 0;
  return line;
}

static ssize_t read_growing(char **line, size_t *capacity, int delimiter, FILE *stream) {
  size_t length = 0;
  for (;;) {
    if (*capacity < length + 2) {
      size_t larger = max_size(2 * *capacity, 120);
      char *moved = realloc(*line, larger);
      if (!moved) return stream->flags |= HAS_ERROR, -1;
      *line = moved, *capacity = larger;
    }
    ssize_t room = *capacity - length - 1,
            count = read_until(stream, *line + length, room, delimiter);
    if (count < 0) return -1;
    length += count;
    (*line)[length] = 0;
    if (count < room || (*line)[length - 1] == (char)delimiter)
      return length ? (ssize_t)length : -1;
  }
}

ssize_t __getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
  if (!line || !capacity) return fail(EINVAL);
  if (!*line) *capacity = 0;
  lock_stream(stream);
  ssize_t length = read_growing(line, capacity, delimiter, stream);
  unlock_stream(stream);
  return length;
}
ALIAS(getdelim, __getdelim);

ssize_t getline(char **line, size_t *capacity, FILE *stream) {
  return __getdelim(line, capacity, '\n', stream);
}
