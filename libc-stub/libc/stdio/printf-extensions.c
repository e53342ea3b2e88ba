/* The relatives of printf that POSIX, GNU and C23 add, and the reporters of errors. */
#include "stdio/format.h"
#include "float-format.h"
#include "stdio/stream.h"
#include "stdio/variadic.h"
#include <err.h>
#include <error.h>
#include <signal.h>
#include <stdlib.h>

int vdprintf(int fd, const char *format, va_list arguments) {
  // Already WRITING, so it is not taken for a stream that needs flushing at exit.
  FILE stream = {.flags = CAN_WRITE | WRITING | UNBUFFERED, .fd = fd, .device = &__file_device};
  return vfprintf(&stream, format, arguments);
}

int vasprintf(char **result, const char *format, va_list arguments) {
  char usual[256];
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(usual, sizeof usual, format, arguments);
  *result = length < 0 ? NULL : malloc(length + 1UL);
  if (*result && length < (int)sizeof usual)
    memcpy(*result, usual, length + 1);
  else if (*result)
    vsnprintf(*result, length + 1UL, format, again);
  va_end(again);
  return *result ? length : -1;
}

int dprintf(int fd, const char *format, ...) { FORWARD(format, vdprintf(fd, format, arguments)); }
int asprintf(char **result, const char *format, ...) {
  FORWARD(format, vasprintf(result, format, arguments));
}

int strfromd(char *text, size_t size, const char *format, double x) {
  return snprintf(text, size, format, x);
}
int strfromf(char *text, size_t size, const char *format, float x) {
  return snprintf(text, size, format, x);
}

int strfroml(char *text, size_t size, const char *format, long double x) {
  int precision = format[1] == '.' ? atoi(format + 2) : -1;
  char with_length[] = {'%', '.', '*', 'L', format[strlen(format) - 1], 0};
  return snprintf(text, size, with_length, precision, x);
}

static void describe(const char *subject, const char *description) {
  int saved = errno;
  bool has_subject = subject && *subject;
  fprintf(stderr, "%s%s%s\n", has_subject ? subject : "", has_subject ? ": " : "", description);
  errno = saved;
}

void perror(const char *subject) { describe(subject, strerror(errno)); }
void psignal(int signal, const char *subject) { describe(subject, strsignal(signal)); }

/* Prints "program: message: reason", without the parts that are null. */
static void report(const char *program, const char *format, va_list arguments, const char *reason) {
  lock_stream(stderr);
  fprintf(stderr, "%s: ", program);
  if (format) vfprintf(stderr, format, arguments);
  fprintf(stderr, "%s%s\n", format && reason ? ": " : "", reason ? reason : "");
  unlock_stream(stderr);
}

void vwarn(const char *format, va_list arguments) {
  report(program_invocation_short_name, format, arguments, strerror(errno));
}
void vwarnx(const char *format, va_list arguments) {
  report(program_invocation_short_name, format, arguments, NULL);
}

void verr(int status, const char *format, va_list arguments) {
  vwarn(format, arguments);
  exit(status);
}

void verrx(int status, const char *format, va_list arguments) {
  vwarnx(format, arguments);
  exit(status);
}

#define WITH_ARGUMENTS(call)                                                                       \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  call;                                                                                            \
  va_end(arguments)
void warn(const char *format, ...) { WITH_ARGUMENTS(vwarn(format, arguments)); }
void warnx(const char *format, ...) { WITH_ARGUMENTS(vwarnx(format, arguments)); }
void err(int status, const char *format, ...) { WITH_ARGUMENTS(verr(status, format, arguments)); }
void errx(int status, const char *format, ...) { WITH_ARGUMENTS(verrx(status, format, arguments)); }

unsigned error_message_count;

void error(int status, int number, const char *format, ...) {
  fflush(stdout);
  WITH_ARGUMENTS(
      report(program_invocation_name, format, arguments, number ? strerror(number) : NULL));
  error_message_count++;
  if (status) exit(status);
}
