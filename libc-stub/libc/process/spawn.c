/* posix_spawn.
 *
 * The child shares the parent's memory until it execs, on a stack in the parent's frame. It reports
 * failure through a pipe, since emulators such as qemu give it a copy of the memory instead. */
#include "process/exec.h"
#include "arch/assembly.h"
#include "signal/signal.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct request {
  const char *file;
  bool search;
  const struct __spawn_action *actions;
  const posix_spawnattr_t *attributes;
  char *const *argv, *const *environment;
  u64 signal_mask;
  int pipe[2];
};

static long apply_attributes(const posix_spawnattr_t *attributes) {
  int flags = attributes->__flags;
  // The parent's handlers must not run here, in its memory.
  for (int signal = 1; signal < _NSIG; signal++) {
    struct sigaction action;
    bool reset =
        flags & POSIX_SPAWN_SETSIGDEF && attributes->__defaults.__bits[0] >> (signal - 1) & 1;
    if (reset || (!__set_signal_action(signal, NULL, &action) && action.sa_handler != SIG_IGN &&
                  action.sa_handler != SIG_DFL))
      __set_signal_action(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  }
  long result = 0;
  if (flags & POSIX_SPAWN_SETSID) result = sys(setsid);
  if (result >= 0 && flags & POSIX_SPAWN_SETPGROUP) result = sys(setpgid, 0, attributes->__group);
  if (result >= 0 && flags & POSIX_SPAWN_SETSCHEDULER)
    result = sys(sched_setscheduler, 0, attributes->__policy, &attributes->__parameters);
  else if (result >= 0 && flags & POSIX_SPAWN_SETSCHEDPARAM)
    result = sys(sched_setparam, 0, &attributes->__parameters);
  if (result >= 0 && flags & POSIX_SPAWN_RESETIDS &&
      !(result = sys(setresgid, -1, sys(getgid), -1)))
    result = sys(setresuid, -1, sys(getuid), -1);
  return result;
}

static long apply_action(const struct __spawn_action *action) {
  long fd, result;
  switch (action->kind) {
  case OPEN:
    sys(close, action->fd);
    fd = sys(openat, AT_FDCWD, action->path, action->flags, action->mode);
    if (fd < 0 || fd == action->fd) return fd;
    result = sys(dup3, fd, action->fd, action->flags & O_CLOEXEC);
    sys(close, fd);
    return result;
  case CLOSE: sys(close, action->fd); return 0;
  case DUPLICATE:
    return action->source_fd == action->fd ? sys(fcntl, action->fd, F_SETFD, 0)
                                           : sys(dup3, action->source_fd, action->fd, 0);
  case CHANGE_FOLDER: return sys(chdir, action->path);
  default: return sys(fchdir, action->source_fd);
  }
}

static int run_child(void *argument) {
  const struct request *request = argument;
  const posix_spawnattr_t *attributes = request->attributes;
  int report = request->pipe[1];
  sys(close, request->pipe[0]);
  long result = apply_attributes(attributes);
  for (const struct __spawn_action *action = request->actions; action && result >= 0;
       action = action->next) {
    if (action->fd == report || action->source_fd == report) {
      int moved = sys(fcntl, report, F_DUPFD_CLOEXEC, report + 1);
      sys(close, report);
      report = moved;
    }
    result = apply_action(action);
  }
  if (result >= 0) {
    __restore_signals(attributes->__flags & POSIX_SPAWN_SETSIGMASK ? attributes->__mask.__bits[0]
                                                                   : request->signal_mask);
    result = request->search
                 ? __exec_on_path(request->file, request->argv, request->environment, false)
                 : sys(execve, request->file, request->argv, request->environment);
  }
  sys(write, report, &result, sizeof result);
  return 127;
}

int __spawn(pid_t *process, const char *file, bool search, const struct __spawn_action *actions,
            const posix_spawnattr_t *attributes, char *const argv[], char *const environment[]) {
  static const posix_spawnattr_t no_attributes;
  struct request request = {file, search,      actions, attributes ? attributes : &no_attributes,
                            argv, environment, 0,       {0}};
  _Alignas(16) char stack[PATH_MAX + 4096];
  long error = sys(pipe2, request.pipe, O_CLOEXEC);
  if (error) return -error;
  request.signal_mask = __block_signals();
  long child = __clone(CLONE_VM | CLONE_VFORK | SIGCHLD, stack + sizeof stack, NULL, NULL,
                       run_child, &request);
  sys(close, request.pipe[1]);
  if (child < 0)
    error = child;
  else if (sys(read, request.pipe[0], &error, sizeof error) > 0)
    sys(wait4, child, NULL, 0, NULL);
  else if (process)
    *process = child;
  sys(close, request.pipe[0]);
  __restore_signals(request.signal_mask);
  return -error;
}

typedef posix_spawn_file_actions_t action_list;

int posix_spawn(pid_t *process, const char *path, const action_list *actions,
                const posix_spawnattr_t *attributes, char *const argv[],
                char *const environment[]) {
  return __spawn(process, path, false, actions ? actions->__first : NULL, attributes, argv,
                 environment);
}

int posix_spawnp(pid_t *process, const char *file, const action_list *actions,
                 const posix_spawnattr_t *attributes, char *const argv[],
                 char *const environment[]) {
  return __spawn(process, file, true, actions ? actions->__first : NULL, attributes, argv,
                 environment);
}

int posix_spawn_file_actions_init(action_list *list) { return *list = (action_list){0}, 0; }

int posix_spawn_file_actions_destroy(action_list *list) {
  for (struct __spawn_action *action = list->__first, *next; action; action = next)
    next = action->next, free(action);
  return 0;
}

static int append(action_list *list, struct __spawn_action action) {
  if (action.fd < 0 || action.source_fd < 0) return EBADF;
  struct __spawn_action *added =
      malloc(sizeof action + (action.path ? strlen(action.path) + 1 : 0));
  if (!added) return ENOMEM;
  if (action.path) action.path = strcpy((char *)(added + 1), action.path);
  *added = action;
  *(list->__last ? &list->__last->next : &list->__first) = added;
  list->__last = added;
  return 0;
}

int posix_spawn_file_actions_addopen(action_list *list, int fd, const char *path, int flags,
                                     mode_t mode) {
  return append(list, (struct __spawn_action){
                          .kind = OPEN, .fd = fd, .path = path, .flags = flags, .mode = mode});
}
int posix_spawn_file_actions_addclose(action_list *list, int fd) {
  return append(list, (struct __spawn_action){.kind = CLOSE, .fd = fd});
}
int posix_spawn_file_actions_adddup2(action_list *list, int source, int fd) {
  return append(list, (struct __spawn_action){.kind = DUPLICATE, .fd = fd, .source_fd = source});
}
int posix_spawn_file_actions_addchdir_np(action_list *list, const char *path) {
  return append(list, (struct __spawn_action){.kind = CHANGE_FOLDER, .path = path});
}
int posix_spawn_file_actions_addfchdir_np(action_list *list, int fd) {
  return append(list, (struct __spawn_action){.kind = CHANGE_FOLDER_BY_FD, .source_fd = fd});
}

int posix_spawnattr_init(posix_spawnattr_t *attributes) {
  return *attributes = (posix_spawnattr_t){0}, 0;
}
int posix_spawnattr_destroy(UNUSED posix_spawnattr_t *attributes) { return 0; }

#define ATTRIBUTE(name, field, type, parameter, value)                                             \
  int posix_spawnattr_get##name(const posix_spawnattr_t *attributes, type *result) {               \
    return *result = attributes->field, 0;                                                         \
  }                                                                                                \
  int posix_spawnattr_set##name(posix_spawnattr_t *attributes, parameter) {                        \
    return attributes->field = value, 0;                                                           \
  }
ATTRIBUTE(flags, __flags, short, short flags, flags)
ATTRIBUTE(pgroup, __group, pid_t, pid_t group, group)
ATTRIBUTE(sigdefault, __defaults, sigset_t, const sigset_t *set, *set)
ATTRIBUTE(sigmask, __mask, sigset_t, const sigset_t *set, *set)
ATTRIBUTE(schedpolicy, __policy, int, int policy, policy)
ATTRIBUTE(schedparam, __parameters, struct sched_param, const struct sched_param *parameters,
          *parameters)
