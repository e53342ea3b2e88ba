/* Messages for the system log, sent to /dev/log as RFC 3164 datagrams. */
#include "internal.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <time.h>

static int log_lock, log_fd = -1, options, default_facility = LOG_USER, enabled = 0xff;
static const char *identity;

static void disconnect(void) {
  if (log_fd >= 0) sys(close, log_fd);
  log_fd = -1;
}

static bool connect_to_log(void) {
  static const struct sockaddr_un address = {AF_UNIX, "/dev/log"};
  if (log_fd < 0 && (log_fd = sys(socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)) >= 0 &&
      sys(connect, log_fd, &address, sizeof address))
    disconnect();
  return log_fd >= 0;
}

void openlog(const char *name, int new_options, int facility) {
  lock(&log_lock);
  identity = name, options = new_options;
  if (facility && !(facility & ~LOG_FACMASK)) default_facility = facility;
  if (options & LOG_NDELAY) connect_to_log();
  unlock(&log_lock);
}

void closelog(void) {
  lock(&log_lock);
  disconnect();
  identity = NULL;
  unlock(&log_lock);
}

int setlogmask(int mask) {
  return mask ? __atomic_exchange_n(&enabled, mask, __ATOMIC_RELAXED) : enabled;
}

/* The second attempt is for a daemon that has restarted. */
static bool deliver(const char *text, size_t size) {
  for (int attempt = 0; attempt < 2 && connect_to_log(); attempt++, disconnect())
    if (sys(sendto, log_fd, text, size, MSG_NOSIGNAL) >= 0) return true;
  return false;
}

void vsyslog(int priority, const char *format, va_list arguments) {
  if (!(enabled & LOG_MASK(LOG_PRI(priority)))) return;
  int saved = errno;
  char text[4096];
  lock(&log_lock);
  priority &= LOG_PRIMASK | LOG_FACMASK;
  size_t size =
      sprintf(text, "<%d>", priority & LOG_FACMASK ? priority : priority | default_facility);
  size_t body = size +=
      strftime(text + size, 32, "%b %e %T ", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
  size += sprintf(text + size, options & LOG_PID ? "%.200s[%ld]: " : "%.200s: ",
                  identity ? identity : program_invocation_short_name, sys(getpid));
  errno = saved;
  int length = vsnprintf(text + size, sizeof text - size, format, arguments);
  size = min_size(size + (length < 0 ? 0 : length), sizeof text - 1);
  bool delivered = deliver(text, size);

  if (text[size - 1] != '\n') text[size++] = '\n';
  if (options & LOG_PERROR) sys(write, 2, text + body, size - body);
  long console = !delivered && options & LOG_CONS
                     ? sys(openat, AT_FDCWD, "/dev/console", O_WRONLY | O_NOCTTY | O_CLOEXEC)
                     : -1;
  if (console >= 0) sys(write, console, text + body, size - body), sys(close, console);
  unlock(&log_lock);
  errno = saved;
}

void syslog(int priority, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsyslog(priority, format, arguments);
  va_end(arguments);
}
