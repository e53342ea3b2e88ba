/* The working directory and canonical paths. */
#include "internal.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *getcwd(char *buffer, size_t size) {
  char own[PATH_MAX], *path = buffer ? buffer : own;
  if (buffer && !size) return fail_null(EINVAL);
  long length =
      checked(sys(getcwd, path, buffer || (size && size < sizeof own) ? size : sizeof own));
  if (length < 0) return NULL;
  if (*path != '/') return fail_null(ENOENT); // Outside the process's root.
  if (buffer) return buffer;
  return (buffer = malloc(max_size(size, length))) ? memcpy(buffer, own, length) : NULL;
}

char *get_current_dir_name(void) {
  const char *logical = __getenv("PWD");
  struct stat named, actual;
  if (logical && !stat(logical, &named) && !stat(".", &actual) && named.st_dev == actual.st_dev &&
      named.st_ino == actual.st_ino)
    return strdup(logical);
  return getcwd(NULL, 0);
}

/* Resolves `rest`, which ends its buffer `pending`, onto `resolved`; "" stands for the root. A
 * link's target is put back in front of what is left. */
static int resolve(char *resolved, char *pending, char *rest) {
  size_t length = strlen(resolved);
  for (int links = 0; *(rest += strspn(rest, "/"));) {
    const char *name = rest;
    size_t size = strcspn(rest, "/");
    rest += size;
    if (length + size + 2 >= PATH_MAX) return fail(ENAMETOOLONG);
    resolved[length] = '/';
    memcpy(resolved + length + 1, name, size);
    resolved[length + 1 + size] = 0;

    // This also finds out whether what precedes "." or ".." is a directory.
    long target = sys(readlinkat, AT_FDCWD, resolved, pending, name - pending);
    if (target == -EINVAL) {
      if (size == 2 && !memcmp(name, "..", 2))
        while (length && resolved[--length] != '/') {
        }
      else if (size != 1 || *name != '.')
        length += 1 + size;
    } else if (target < 0) {
      return fail(-target);
    } else {
      if (++links > 40) return fail(ELOOP);
      if (target == name - pending) return fail(ENAMETOOLONG);
      rest = memmove(rest - target, pending, target);
      if (*rest == '/') length = 0;
    }
    resolved[length] = 0;
  }
  // A trailing slash demands a directory.
  struct stat status;
  if (rest[-1] == '/' && length && !stat(resolved, &status) && !S_ISDIR(status.st_mode))
    return fail(ENOTDIR);
  if (!length) strcpy(resolved, "/");
  return 0;
}

char *realpath(const char *path, char *result) {
  char own[PATH_MAX], pending[2 * PATH_MAX], *resolved = result ? result : own;
  if (!path || !*path) return fail_null(path ? ENOENT : EINVAL);
  size_t size = strlen(path) + 1;
  if (size > PATH_MAX) return fail_null(ENAMETOOLONG);
  char *rest = memcpy(pending + sizeof pending - size, path, size);
  if (*rest != '/' && !getcwd(resolved, PATH_MAX)) return NULL;
  if (*rest == '/' || !resolved[1]) *resolved = 0;
  if (resolve(resolved, pending, rest)) return NULL;
  return result ? result : strdup(own);
}

char *canonicalize_file_name(const char *path) { return realpath(path, NULL); }
