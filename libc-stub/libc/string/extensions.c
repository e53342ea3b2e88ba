/* The string functions of POSIX, BSD and GNU. */
#include "internal.h"
#include <string.h>

size_t strnlen(const char *text, size_t limit) { return __strnlen(text, limit); }
char *strchrnul(const char *text, int byte) { return __strchrnul(text, byte); }
void *memrchr(const void *memory, int byte, size_t size) { return __memrchr(memory, byte, size); }
void *rawmemchr(const void *memory, int byte) { return memchr(memory, byte, PTRDIFF_MAX); }
void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

void *memccpy(void *to, const void *from, int last, size_t size) {
  const char *found = memchr(from, last, size);
  if (found) size = found + 1 - (const char *)from;
  memcpy(to, from, size);
  return found ? (char *)to + size : NULL;
}

char *stpcpy(char *to, const char *from) {
  size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

char *stpncpy(char *to, const char *from, size_t size) {
  return strncpy(to, from, size) + __strnlen(from, size);
}

size_t strlcpy(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  if (size) {
    size_t copied = min_size(length, size - 1);
    memcpy(to, from, copied);
    to[copied] = 0;
  }
  return length;
}

size_t strlcat(char *to, const char *from, size_t size) {
  size_t used = __strnlen(to, size);
  return used + strlcpy(to + used, from, size - used);
}

char *strsep(char **rest, const char *separators) {
  char *field = *rest;
  if (field && (*rest = strpbrk(field, separators))) *(*rest)++ = 0;
  return field;
}

int strcasecmp(const char *a, const char *b) { return __strncasecmp(a, b, SIZE_MAX); }
int strncasecmp(const char *a, const char *b, size_t limit) { return __strncasecmp(a, b, limit); }

/* Runs of digits compare as numbers; one with leading zeros counts as a fraction. */
int strverscmp(const char *first, const char *second) {
  const u8 *a = (const u8 *)first, *b = (const u8 *)second;
  size_t at = 0, run = 0;
  for (; a[at] == b[at]; at++) {
    if (!a[at]) return 0;
    if (!is_digit(a[at])) run = at + 1;
  }
  if (is_digit(a[run]) && is_digit(b[run]) && a[run] != '0' && b[run] != '0') {
    size_t end = at;
    while (is_digit(a[end]) && is_digit(b[end])) end++;
    if (is_digit(a[end]) != is_digit(b[end])) return is_digit(a[end]) ? 1 : -1;
  } else if (run < at && is_digit(a[at]) != is_digit(b[at])) {
    while (run < at && a[run] == '0') run++;
    if (run == at) return is_digit(a[at]) ? -1 : 1;
  }
  return a[at] - b[at];
}

void *memset_explicit(void *memory, int byte, size_t size) {
  static void *(*volatile const unremovable_memset)(void *, int, size_t) = memset;
  return unremovable_memset(memory, byte, size);
}

void explicit_bzero(void *memory, size_t size) { memset_explicit(memory, 0, size); }
void bzero(void *memory, size_t size) { memset(memory, 0, size); }
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
char *index(const char *text, int byte) { return strchr(text, byte); }
char *rindex(const char *text, int byte) { return strrchr(text, byte); }
int ffsll(long long x) { return x ? __builtin_ctzll(x) + 1 : 0; }
int ffsl(long x) { return x ? __builtin_ctzl(x) + 1 : 0; }
int ffs(int x) { return x ? __builtin_ctz(x) + 1 : 0; }

void swab(const void *from, void *to, long size) {
  const char *in = from;
  for (char *out = to; size > 1; size -= 2, in += 2, out += 2) {
    char first = in[0];
    out[0] = in[1], out[1] = first;
  }
}

char *basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return (char *)(slash ? slash + 1 : path);
}

char *__xpg_basename(char *path) {
  if (!path || !*path) return ".";
  size_t end = strlen(path);
  while (end > 1 && path[end - 1] == '/') path[--end] = 0;
  char *slash = strrchr(path, '/');
  return slash && slash[1] ? slash + 1 : path;
}

char *dirname(char *path) {
  size_t end = path ? strlen(path) : 0;
  while (end > 1 && path[end - 1] == '/') end--;
  while (end > 0 && path[end - 1] != '/') end--;
  if (!end) return ".";
  while (end > 1 && path[end - 1] == '/') end--;
  path[end] = 0;
  return path;
}
