/* Functions that only call the allocator. They are apart from it, so they call a program's own if
 * it has one. */
#include "internal.h"
#include <stdlib.h>
#include <string.h>

void *reallocarray(void *block, size_t count, size_t each) {
  size_t size;
  return __builtin_mul_overflow(count, each, &size) ? fail_null(ENOMEM) : realloc(block, size);
}

void free_sized(void *block, UNUSED size_t size) { free(block); }
void free_aligned_sized(void *block, UNUSED size_t alignment, UNUSED size_t size) { free(block); }

static char *copy_of(const char *text, size_t length) {
  char *copy = malloc(length + 1);
  if (!copy) return NULL;
  copy[length] = 0;
  return memcpy(copy, text, length);
}

char *strdup(const char *text) { return copy_of(text, strlen(text)); }
char *strndup(const char *text, size_t limit) { return copy_of(text, __strnlen(text, limit)); }
