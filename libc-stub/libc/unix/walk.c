/* Walking a tree of files. A directory is read whole, so only one is open at a time. */
#include "internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct walk {
  int (*plain)(const char *, const struct stat *, int);
  int (*detailed)(const char *, const struct stat *, int, struct FTW *);
  /* `origin` is the directory that the path is relative to. */
  int flags, origin;
  char path[PATH_MAX];
};

struct ancestor {
  const struct ancestor *parent;
  struct stat status;
  int level;
};

static int report(struct walk *walk, const struct ancestor *file, int base, int kind) {
  if (walk->flags & FTW_CHDIR) {
    char first = walk->path[base];
    walk->path[base] = 0;
    int failed = fchdir(walk->origin) || (base && chdir(walk->path));
    walk->path[base] = first;
    if (failed) return -1;
  }
  if (walk->plain) return walk->plain(walk->path, &file->status, kind == FTW_SLN ? FTW_NS : kind);
  return walk->detailed(walk->path, &file->status, kind, &(struct FTW){base, file->level});
}

static int is_child(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}
static int visit(struct walk *walk, const struct ancestor *parent, int base);

static int visit_folder(struct walk *walk, const struct ancestor *folder, int base) {
  struct dirent **children;
  if (walk->flags & FTW_CHDIR && fchdir(walk->origin)) return -1;
  int count = scandir(walk->path, &children, is_child, NULL);
  if (count < 0) return errno == EACCES ? report(walk, folder, base, FTW_DNR) : -1;
  int result = walk->flags & FTW_DEPTH ? 0 : report(walk, folder, base, FTW_D);
  size_t length = strlen(walk->path), start = length + (walk->path[length - 1] != '/');
  for (int i = 0; i < count; free(children[i++])) {
    if (result) continue;
    walk->path[start - 1] = '/';
    result = strlcpy(walk->path + start, children[i]->d_name, PATH_MAX - start) < PATH_MAX - start
                 ? visit(walk, folder, start)
                 : fail(ENAMETOOLONG);
    walk->path[length] = 0;
  }
  free(children);
  return !result && walk->flags & FTW_DEPTH ? report(walk, folder, base, FTW_DP) : result;
}

static int visit(struct walk *walk, const struct ancestor *parent, int base) {
  struct ancestor file = {.parent = parent, .level = parent ? parent->level + 1 : 0};
  if (fstatat(walk->origin, walk->path, &file.status,
              walk->flags & FTW_PHYS ? AT_SYMLINK_NOFOLLOW : 0)) {
    if (errno != ENOENT && errno != EACCES && errno != ELOOP) return -1;
    if (!fstatat(walk->origin, walk->path, &file.status, AT_SYMLINK_NOFOLLOW))
      return report(walk, &file, base, FTW_SLN);
    return parent ? report(walk, &file, base, FTW_NS) : -1;
  }
  if (walk->flags & FTW_MOUNT && parent && file.status.st_dev != parent->status.st_dev) return 0;
  if (!S_ISDIR(file.status.st_mode))
    return report(walk, &file, base, S_ISLNK(file.status.st_mode) ? FTW_SL : FTW_F);
  for (; parent; parent = parent->parent)
    if (parent->status.st_dev == file.status.st_dev && parent->status.st_ino == file.status.st_ino)
      return 0;
  return visit_folder(walk, &file, base);
}

static int walk_from(struct walk *walk, const char *path) {
  size_t length = strlcpy(walk->path, path, PATH_MAX);
  if (length >= PATH_MAX - 1) return fail(ENAMETOOLONG);
  while (length > 1 && path[length - 1] == '/') walk->path[--length] = 0;
  bool moves = walk->flags & FTW_CHDIR;
  if ((walk->origin = moves ? open(".", O_PATH | O_CLOEXEC) : AT_FDCWD) == -1) return -1;
  int result = visit(walk, NULL, basename(walk->path) - walk->path);
  if (moves) sys(fchdir, walk->origin), sys(close, walk->origin);
  return result;
}

int ftw(const char *path, int (*function)(const char *, const struct stat *, int),
        UNUSED int descriptors) {
  return walk_from(&(struct walk){.plain = function}, path);
}
int nftw(const char *path, int (*function)(const char *, const struct stat *, int, struct FTW *),
         UNUSED int descriptors, int flags) {
  return walk_from(&(struct walk){.detailed = function, .flags = flags}, path);
}
