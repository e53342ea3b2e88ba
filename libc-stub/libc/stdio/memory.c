/* Streams on memory and on the program's own functions. */
#include "stdio/stream.h"
#include <stdlib.h>

struct memory_stream {
  FILE stream;
  char *data;
  size_t position, length, capacity;
  /* For `open_memstream`, where the program sees the data. */
  char **published_data;
  size_t *published_length;
  bool owns_data;
};

static void publish(struct memory_stream *memory) {
  if (!memory->published_data) return;
  *memory->published_data = memory->data;
  *memory->published_length = min_size(memory->position, memory->length);
}

static ssize_t read_memory(FILE *stream, void *data, size_t size) {
  struct memory_stream *memory = (struct memory_stream *)stream;
  if (memory->position >= memory->length) return 0;
  size = min_size(size, memory->length - memory->position);
  memcpy(data, memory->data + memory->position, size);
  memory->position += size;
  return size;
}

static ssize_t write_memory(FILE *stream, const void *data, size_t size) {
  struct memory_stream *memory = (struct memory_stream *)stream;
  if (stream->flags & APPENDS) memory->position = memory->length;
  if (memory->published_data && memory->position + size >= memory->capacity) {
    size_t capacity = max_size(2 * memory->capacity, memory->position + size + 1);
    char *larger = realloc(memory->data, capacity);
    if (!larger) return -1;
    memory->data = larger, memory->capacity = capacity;
  }
  if (!(size = min_size(size, memory->capacity - memory->position))) return fail(ENOSPC);
  if (memory->position > memory->length)
    memset(memory->data + memory->length, 0, memory->position - memory->length);
  memcpy(memory->data + memory->position, data, size);
  memory->position += size;
  if (memory->position > memory->length) {
    memory->length = memory->position;
    if (memory->length < memory->capacity)
      memory->data[memory->length] = 0;
    else if (!(stream->flags & CAN_READ))
      memory->data[memory->length - 1] = 0;
  }
  publish(memory);
  return size;
}

static off_t seek_memory(FILE *stream, off_t offset, int whence) {
  struct memory_stream *memory = (struct memory_stream *)stream;
  size_t target = offset + (whence == SEEK_CUR   ? memory->position
                            : whence == SEEK_END ? memory->length
                                                 : 0);
  if (target > (memory->published_data ? SSIZE_MAX : memory->capacity)) return fail(EINVAL);
  memory->position = target;
  publish(memory);
  return target;
}

static int close_memory(FILE *stream) {
  struct memory_stream *memory = (struct memory_stream *)stream;
  if (memory->owns_data) free(memory->data);
  publish(memory);
  return 0;
}

/* With null `data`, allocates it. */
static struct memory_stream *open_memory(char *data, size_t capacity, int flags) {
  static const struct device device = {read_memory, write_memory, seek_memory, close_memory};
  char *allocated = data ? NULL : calloc(capacity + 1, 1);
  struct memory_stream *memory =
      data || allocated ? (void *)__new_stream(sizeof *memory, flags, &device, -1) : NULL;
  if (!memory) return free(allocated), NULL;
  memory->data = data ? data : allocated;
  memory->capacity = capacity;
  return memory;
}

FILE *fmemopen(void *data, size_t capacity, const char *mode) {
  int unused, flags = __parse_mode(mode, &unused);
  if (!flags || capacity > SSIZE_MAX) return fail_null(EINVAL);
  struct memory_stream *memory = open_memory(data, capacity, flags);
  if (!memory) return NULL;
  memory->owns_data = !data;
  if (*mode == 'r') memory->length = capacity;
  if (*mode == 'a') memory->position = memory->length = __strnlen(memory->data, capacity);
  if (*mode == 'w' && flags & CAN_READ && capacity) memory->data[0] = 0;
  return &memory->stream;
}

FILE *open_memstream(char **data, size_t *length) {
  struct memory_stream *memory = open_memory(NULL, 1, CAN_WRITE);
  if (!memory) return NULL;
  memory->published_data = data;
  memory->published_length = length;
  publish(memory);
  return &memory->stream;
}

struct custom_stream {
  FILE stream;
  void *cookie;
  cookie_io_functions_t functions;
};

static ssize_t read_custom(FILE *stream, void *data, size_t size) {
  struct custom_stream *custom = (struct custom_stream *)stream;
  return custom->functions.read ? custom->functions.read(custom->cookie, data, size) : 0;
}

static ssize_t write_custom(FILE *stream, const void *data, size_t size) {
  struct custom_stream *custom = (struct custom_stream *)stream;
  return custom->functions.write ? custom->functions.write(custom->cookie, data, size)
                                 : (ssize_t)size;
}

static off_t seek_custom(FILE *stream, off_t offset, int whence) {
  struct custom_stream *custom = (struct custom_stream *)stream;
  if (!custom->functions.seek) return fail(ESPIPE);
  return custom->functions.seek(custom->cookie, &offset, whence) < 0 ? -1 : offset;
}

static int close_custom(FILE *stream) {
  struct custom_stream *custom = (struct custom_stream *)stream;
  return custom->functions.close ? custom->functions.close(custom->cookie) : 0;
}

FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
  static const struct device device = {read_custom, write_custom, seek_custom, close_custom};
  int unused, flags = __parse_mode(mode, &unused);
  struct custom_stream *custom =
      flags ? (void *)__new_stream(sizeof *custom, flags, &device, -1) : NULL;
  if (!custom) return NULL;
  custom->cookie = cookie;
  custom->functions = functions;
  return &custom->stream;
}
