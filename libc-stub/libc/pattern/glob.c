/* Pathname expansion: braces first, then a tilde, then one component of the pattern at a time. */
#include "internal.h"
#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct walk {
  glob_t *result;
  int flags;
  int (*on_error)(const char *, int);
  char path[PATH_MAX];
};

static int add(struct walk *walk, const char *path) {
  glob_t *result = walk->result;
  size_t count = result->gl_offs + result->gl_pathc;
  // Rounding the size up to a power of two makes most of these calls free.
  char **list = realloc(result->gl_pathv, (2UL << (63 - __builtin_clzl(count + 1))) * sizeof *list);
  if (!list) return GLOB_NOSPACE;
  if (!result->gl_pathv) memset(list, 0, result->gl_offs * sizeof *list);
  result->gl_pathv = list;
  if (!(list[count] = path ? strdup(path) : NULL)) return path ? GLOB_NOSPACE : 0;
  list[count + 1] = NULL;
  result->gl_pathc++;
  return 0;
}

static bool exists(struct walk *walk, bool as_folder) {
  struct stat status;
  bool own = walk->flags & GLOB_ALTDIRFUNC;
  if (!as_folder) return !(own ? walk->result->gl_lstat : lstat)(walk->path, &status);
  return !(own ? walk->result->gl_stat : stat)(walk->path, &status) && S_ISDIR(status.st_mode);
}

/* The whole pattern has matched the path. `listed` tells that it is known to exist. */
static int finish(struct walk *walk, size_t length, bool listed) {
  bool has_slash = length && walk->path[length - 1] == '/',
       needs_folder = has_slash || walk->flags & GLOB_ONLYDIR;
  bool is_folder = (needs_folder || walk->flags & GLOB_MARK) && exists(walk, true);
  if (!is_folder && (needs_folder || (!listed && !exists(walk, false)))) return 0;
  if (is_folder && !has_slash && walk->flags & GLOB_MARK) strcpy(walk->path + length, "/");
  return add(walk, walk->path);
}

static size_t step(const struct walk *walk, const char *at) {
  return *at == '\\' && at[1] && !(walk->flags & GLOB_NOESCAPE) ? 2 : 1;
}

static bool is_magic(const struct walk *walk, const char *at, const char *end) {
  for (; at < end; at += step(walk, at))
    if (*at == '*' || *at == '?' || (*at == '[' && memchr(at, ']', end - at))) return true;
  return false;
}

static int expand(struct walk *walk, size_t length, const char *pattern, bool listed);

static int expand_folder(struct walk *walk, size_t length, const char *component,
                         const char *rest) {
  glob_t *result = walk->result;
  bool own = walk->flags & GLOB_ALTDIRFUNC;
  size_t end = length;
  while (end > 1 && walk->path[end - 1] == '/') end--;
  walk->path[end] = 0;
  const char *name = length ? walk->path : ".";
  void *folder = own ? result->gl_opendir(name) : opendir(name);
  int error = 0;
  if (!folder && errno != ENOTDIR &&
      ((walk->on_error && walk->on_error(name, errno)) || walk->flags & GLOB_ERR))
    error = GLOB_ABORTED;
  if (end < length) walk->path[end] = '/';
  if (!folder) return error;

  int flags = (walk->flags & GLOB_PERIOD && !*rest ? 0 : FNM_PERIOD) |
              (walk->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0);
  for (struct dirent *entry;
       !error && (entry = own ? result->gl_readdir(folder) : readdir(folder));) {
    size_t size = strlen(entry->d_name);
    if (length + size + 2 > PATH_MAX || fnmatch(component, entry->d_name, flags)) continue;
    strcpy(walk->path + length, entry->d_name);
    if (!*rest || exists(walk, true)) error = expand(walk, length + size, rest, true);
  }
  own ? result->gl_closedir(folder) : (void)closedir(folder);
  return error;
}

/* Matches `pattern` below the first `length` bytes of the path. */
static int expand(struct walk *walk, size_t length, const char *pattern, bool listed) {
  const char *end = pattern;
  for (; *pattern && !is_magic(walk, pattern, end = strchrnul(pattern, '/')); listed = false) {
    for (end += *end == '/'; pattern < end; pattern += step(walk, pattern)) {
      if (length + 3 > PATH_MAX) return 0;
      walk->path[length++] = pattern[step(walk, pattern) - 1];
    }
  }
  walk->path[length] = 0;
  if (!*pattern) return finish(walk, length, listed);
  char *component = strndup(pattern, end - pattern);
  int error = component ? expand_folder(walk, length, component, end) : GLOB_NOSPACE;
  free(component);
  return error;
}

static const char *home_of(const char *user, size_t length) {
  char name[LOGIN_NAME_MAX] = "";
  const char *home = length ? NULL : __getenv("HOME");
  if (home && *home) return home;
  struct passwd *entry = length ? getpwnam(strncat(name, user, min_size(length, sizeof name - 1)))
                                : getpwuid(getuid());
  return entry ? entry->pw_dir : NULL;
}

static int by_name(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static int expand_plain(struct walk *walk, const char *pattern) {
  size_t length = 0, before = walk->result->gl_pathc;
  if (*pattern == '~' && walk->flags & (GLOB_TILDE | GLOB_TILDE_CHECK)) {
    size_t size = strcspn(pattern + 1, "/");
    const char *home = home_of(pattern + 1, size);
    if (home && strlen(home) + 2 < PATH_MAX)
      length = strlen(strcpy(walk->path, home)), pattern += 1 + size;
    else if (walk->flags & GLOB_TILDE_CHECK)
      return GLOB_NOMATCH;
  }
  int error = expand(walk, length, pattern, false);
  glob_t *result = walk->result;
  if (!(walk->flags & GLOB_NOSORT))
    qsort(result->gl_pathv + result->gl_offs + before, result->gl_pathc - before, sizeof(char *),
          by_name);
  return error;
}

/* The next ',' or '}' outside nested braces, or null. */
static const char *end_of_choice(const struct walk *walk, const char *at) {
  for (int depth = 0; *at; at += step(walk, at)) {
    if (!depth && (*at == ',' || *at == '}')) return at;
    depth += (*at == '{') - (*at == '}');
  }
  return NULL;
}

static int expand_braces(struct walk *walk, const char *pattern) {
  const char *open = pattern;
  while (*open && *open != '{') open += step(walk, open);
  const char *close = *open && walk->flags & GLOB_BRACE ? open : NULL;
  while (close && *close != '}') close = end_of_choice(walk, close + 1);
  if (!close) return expand_plain(walk, pattern);

  char *chosen = malloc(strlen(pattern));
  int error = chosen ? 0 : GLOB_NOSPACE;
  for (const char *start = open, *end; !error && start != close; start = end) {
    end = end_of_choice(walk, ++start);
    strcpy(mempcpy(mempcpy(chosen, pattern, open - pattern), start, end - start), close + 1);
    error = expand_braces(walk, chosen);
  }
  free(chosen);
  return error;
}

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *result) {
  struct walk walk = {result, flags, on_error, ""};
  bool magic = is_magic(&walk, pattern, strchr(pattern, 0));
  if (!(flags & GLOB_APPEND)) result->gl_pathc = 0, result->gl_pathv = NULL;
  if (!(flags & GLOB_DOOFFS)) result->gl_offs = 0;
  result->gl_flags = flags | (magic ? GLOB_MAGCHAR : 0);
  size_t before = result->gl_pathc;
  int error = flags & GLOB_DOOFFS ? add(&walk, NULL) : 0;
  if (!error) error = expand_braces(&walk, pattern);
  if (error || result->gl_pathc > before) return error;
  return flags & GLOB_NOCHECK || (flags & GLOB_NOMAGIC && !magic) ? add(&walk, pattern)
                                                                  : GLOB_NOMATCH;
}

void globfree(glob_t *result) {
  for (size_t i = 0; result->gl_pathv && i < result->gl_pathc; i++)
    free(result->gl_pathv[result->gl_offs + i]);
  free(result->gl_pathv);
  result->gl_pathv = NULL, result->gl_pathc = 0;
}
ALIAS(glob64, glob);
ALIAS(globfree64, globfree);
