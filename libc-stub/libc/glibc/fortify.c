/* The checked functions that objects compiled with glibc's headers and _FORTIFY_SOURCE call. `room`
 * is the size of the destination, as far as the compiler knew it. */
#include "internal.h"
#include "stdio/variadic.h"
#include <stdio.h>
#include <string.h>

NORETURN void __chk_fail(void);

static size_t within(size_t size, size_t room) {
  if (size > room) __chk_fail();
  return size;
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
  return memcpy(to, from, within(size, room));
}
void *__memmove_chk(void *to, const void *from, size_t size, size_t room) {
  return memmove(to, from, within(size, room));
}
void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room) {
  return (char *)__memcpy_chk(to, from, size, room) + size;
}
void *__memset_chk(void *to, int byte, size_t size, size_t room) {
  return memset(to, byte, within(size, room));
}
char *__strcpy_chk(char *to, const char *from, size_t room) {
  return __memcpy_chk(to, from, strlen(from) + 1, room);
}
char *__stpcpy_chk(char *to, const char *from, size_t room) {
  return __strcpy_chk(to, from, room) + strlen(from);
}
char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
  return strncpy(to, from, within(size, room));
}
char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room) {
  return __strncpy_chk(to, from, size, room) + __strnlen(from, size);
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  within(strlen(to) + __strnlen(from, limit) + 1, room);
  return strncat(to, from, limit);
}

char *__strcat_chk(char *to, const char *from, size_t room) {
  return __strncat_chk(to, from, SIZE_MAX, room);
}

int __vsnprintf_chk(char *text, size_t size, UNUSED int level, size_t room, const char *format,
                    va_list arguments) {
  return vsnprintf(text, within(size, room), format, arguments);
}

int __vsprintf_chk(char *text, UNUSED int level, size_t room, const char *format,
                   va_list arguments) {
  int length = vsnprintf(text, room, format, arguments);
  within(length + 1L, room);
  return length;
}

int __vfprintf_chk(FILE *stream, UNUSED int level, const char *format, va_list arguments) {
  return vfprintf(stream, format, arguments);
}
int __vprintf_chk(UNUSED int level, const char *format, va_list arguments) {
  return vprintf(format, arguments);
}
int __snprintf_chk(char *text, size_t size, int level, size_t room, const char *format, ...) {
  FORWARD(format, __vsnprintf_chk(text, size, level, room, format, arguments));
}
int __sprintf_chk(char *text, int level, size_t room, const char *format, ...) {
  FORWARD(format, __vsprintf_chk(text, level, room, format, arguments));
}
int __fprintf_chk(FILE *stream, UNUSED int level, const char *format, ...) {
  FORWARD(format, vfprintf(stream, format, arguments));
}
int __printf_chk(UNUSED int level, const char *format, ...) {
  FORWARD(format, vprintf(format, arguments));
}

char *__fgets_chk(char *line, size_t room, int size, FILE *stream) {
  return fgets(line, size > 0 ? (int)within(size, room) : size, stream);
}

size_t __fread_chk(void *data, size_t room, size_t each, size_t count, FILE *stream) {
  if (each) within(count, room / each);
  return fread(data, each, count, stream);
}

ssize_t __read_chk(int fd, void *data, size_t size, size_t room) {
  return checked(sys_wait(read, fd, data, within(size, room)));
}
long __fdelt_chk(long fd) { return within(fd, 1023) / 64; }
