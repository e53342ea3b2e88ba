/* Replacing the program. Nothing here allocates, so all of it is safe after `vfork`. */
#include "process/exec.h"
#include "stdio/variadic.h"
#include <fcntl.h>
#include <paths.h>
#include <string.h>
#include <unistd.h>

int execve(const char *path, char *const argv[], char *const environment[]) {
  return checked(sys(execve, path, argv, environment));
}
int fexecve(int fd, char *const argv[], char *const environment[]) {
  return checked(sys(execveat, fd, "", argv, environment, AT_EMPTY_PATH));
}
int execv(const char *path, char *const argv[]) { return execve(path, argv, __environ); }

static long run(const char *path, char *const argv[], char *const environment[],
                bool shell_fallback) {
  long result = sys(execve, path, argv, environment);
  if (result != -ENOEXEC || !shell_fallback) return result;
  size_t count = 1;
  while (argv[0] && argv[count]) count++;
  const char *with_shell[count + 2];
  with_shell[0] = _PATH_BSHELL, with_shell[1] = path, with_shell[count + 1] = NULL;
  memcpy(with_shell + 2, argv + 1, (count - 1) * sizeof *argv);
  return sys(execve, _PATH_BSHELL, with_shell, environment);
}

long __exec_on_path(const char *file, char *const argv[], char *const environment[],
                    bool shell_fallback) {
  if (!*file || strchr(file, '/')) return run(file, argv, environment, shell_fallback);
  const char *folder = __getenv("PATH");
  if (!folder) folder = _PATH_DEFPATH;
  size_t file_size = strlen(file) + 1;
  if (file_size > NAME_MAX + 1) return -ENAMETOOLONG;
  long verdict = -ENOENT;
  for (size_t length;; folder += length + 1) {
    char path[PATH_MAX];
    length = strcspn(folder, ":");
    if (length + 1 + file_size <= sizeof path) {
      // An empty entry means the working directory.
      memcpy(path, folder, length);
      path[length] = '/';
      memcpy(path + length + (length != 0), file, file_size);
      long result = run(path, argv, environment, shell_fallback);
      if (result == -EACCES)
        verdict = result;
      else if (result != -ENOENT && result != -ENOTDIR && result != -ESTALE && result != -ENODEV &&
               result != -ETIMEDOUT)
        return result;
    }
    if (!folder[length]) return verdict;
  }
}

int execvpe(const char *file, char *const argv[], char *const environment[]) {
  return checked(__exec_on_path(file, argv, environment, true));
}
int execvp(const char *file, char *const argv[]) { return execvpe(file, argv, __environ); }

static int exec_list(const char *file, const char *first, va_list arguments, bool search,
                     bool has_environment) {
  va_list counting;
  va_copy(counting, arguments);
  size_t count = 1;
  while (first && va_arg(counting, char *)) count++;
  va_end(counting);
  char *argv[count + 1];
  argv[0] = (char *)first;
  for (size_t i = 1; first && i <= count; i++) argv[i] = va_arg(arguments, char *);
  char **environment = has_environment ? va_arg(arguments, char **) : __environ;
  return search ? execvpe(file, argv, environment) : execve(file, argv, environment);
}

int execl(const char *path, const char *first, ...) {
  FORWARD(first, exec_list(path, first, arguments, false, false));
}
int execle(const char *path, const char *first, ...) {
  FORWARD(first, exec_list(path, first, arguments, false, true));
}
int execlp(const char *file, const char *first, ...) {
  FORWARD(first, exec_list(file, first, arguments, true, false));
}
