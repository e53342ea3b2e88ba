/* Starting programs, for the library's own use. */
#pragma once
#include "internal.h"
#include <spawn.h>

/* Tries `file` in each folder of PATH. With `shell_fallback`, sh runs a file of unknown format.
 * Returns -errno. */
long __exec_on_path(const char *file, char *const argv[], char *const environment[],
                    bool shell_fallback);

struct __spawn_action {
  struct __spawn_action *next;
  enum { OPEN, CLOSE, DUPLICATE, CHANGE_FOLDER, CHANGE_FOLDER_BY_FD } kind;
  int fd, source_fd, flags;
  mode_t mode;
  const char *path;
};

/* `posix_spawn` or, with `search`, `posix_spawnp`. */
int __spawn(pid_t *, const char *file, bool search, const struct __spawn_action *,
            const posix_spawnattr_t *, char *const argv[], char *const environment[]);
