/* Running shell commands: system and popen. */
#include "process/exec.h"
#include "signal/signal.h"
#include "stdio/stream.h"
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>

static int start_shell(pid_t *child, const char *command, const struct __spawn_action *actions,
                       const posix_spawnattr_t *attributes) {
  return __spawn(child, _PATH_BSHELL, false, actions, attributes,
                 (char *[]){"sh", "-c", (char *)command, NULL}, __environ);
}

static int wait_for(pid_t child) {
  int status;
  long result;
  do result = sys(wait4, child, &status, 0, NULL);
  while (result == -EINTR);
  return checked(result) < 0 ? -1 : status;
}

/* While any command runs, the keyboard's signals are for it alone. Returns those that the command
 * should have at their default. */
static u64 ignore_keyboard(bool ignore) {
  static const int signals[] = {SIGINT, SIGQUIT};
  static struct sigaction saved[2];
  static int commands, commands_lock;
  u64 defaults = 0;
  lock(&commands_lock);
  commands += ignore ? 1 : -1;
  for (int i = 0; i < 2; i++) {
    if (ignore && commands == 1)
      __set_signal_action(signals[i], &(struct sigaction){.sa_handler = SIG_IGN}, &saved[i]);
    if (!commands) __set_signal_action(signals[i], &saved[i], NULL);
    if (saved[i].sa_handler != SIG_IGN) defaults |= 1UL << (signals[i] - 1);
  }
  unlock(&commands_lock);
  return defaults;
}

int system(const char *command) {
  if (!command) return !sys(faccessat, AT_FDCWD, _PATH_BSHELL, X_OK);
  posix_spawnattr_t attributes = {.__flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK,
                                  .__defaults = {{ignore_keyboard(true)}}};
  sys(rt_sigprocmask, SIG_BLOCK, &(u64){1UL << (SIGCHLD - 1)}, &attributes.__mask,
      KERNEL_SIGSET_SIZE);
  pid_t child;
  int error = start_shell(&child, command, NULL, &attributes);
  int status = error ? (errno = error, 127 << 8) : wait_for(child);
  ignore_keyboard(false);
  __restore_signals(attributes.__mask.__bits[0]);
  return status;
}

/* Starts the command with `fd` as its descriptor `standard`, and without popen's other pipes. */
static int start_piped(FILE *stream, const char *command, int fd, int standard) {
  lock(&__streams_lock);
  size_t count = 0;
  for (FILE *other = __streams; other; other = other->next) count += other->child_process != 0;
  struct __spawn_action actions[count + 1], *next = actions;
  for (FILE *other = __streams; other; other = other->next)
    if (other->child_process)
      *next = (struct __spawn_action){.next = next + 1, .kind = CLOSE, .fd = other->fd}, next++;
  *next = (struct __spawn_action){.kind = DUPLICATE, .fd = standard, .source_fd = fd};
  int error = start_shell(&stream->child_process, command, actions, NULL);
  unlock(&__streams_lock);
  return error;
}

FILE *popen(const char *command, const char *mode) {
  int ends[2], writes = *mode == 'w';
  if (!writes && *mode != 'r') return fail_null(EINVAL);
  if (checked(sys(pipe2, ends, O_CLOEXEC))) return NULL;
  FILE *stream =
      __new_stream(sizeof *stream, writes ? CAN_WRITE : CAN_READ, &__file_device, ends[writes]);
  int error = stream ? start_piped(stream, command, ends[!writes], !writes) : ENOMEM;
  sys(close, ends[!writes]);
  if (!error && !strchr(mode, 'e')) sys(fcntl, ends[writes], F_SETFD, 0);
  if (!error) return stream;
  if (stream)
    fclose(stream);
  else
    sys(close, ends[writes]);
  return fail_null(error);
}

int pclose(FILE *stream) {
  pid_t child = stream->child_process;
  fclose(stream);
  return child ? wait_for(child) : fail(ECHILD);
}
