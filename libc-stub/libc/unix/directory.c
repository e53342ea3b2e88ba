/* Reading directories. `struct dirent` is the kernel's own record. */
#include "internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct __dirstream {
  int fd, lock;
  size_t at, end;
  off_t position;
  char records[16384 - 32];
};

static DIR *wrap(int fd) {
  DIR *folder = malloc(sizeof *folder);
  if (folder) folder->fd = fd, folder->lock = folder->at = folder->end = folder->position = 0;
  return folder;
}

DIR *opendir(const char *path) {
  int fd = checked(sys(openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  DIR *folder = fd < 0 ? NULL : wrap(fd);
  if (fd >= 0 && !folder) sys(close, fd);
  return folder;
}

DIR *fdopendir(int fd) {
  struct stat status;
  if (checked(sys(fstat, fd, &status))) return NULL;
  return S_ISDIR(status.st_mode) ? wrap(fd) : fail_null(ENOTDIR);
}

int closedir(DIR *folder) {
  if (!folder) return fail(EINVAL);
  int fd = folder->fd;
  free(folder);
  return checked(sys(close, fd));
}

int dirfd(DIR *folder) { return folder->fd; }

/* Returns 0 or -errno; `*entry` is null at the end. */
static long next_entry(DIR *folder, struct dirent **entry) {
  *entry = NULL;
  if (folder->at == folder->end) {
    long size = sys(getdents64, folder->fd, folder->records, sizeof folder->records);
    // A directory that has been removed is simply empty.
    if (size <= 0) return size == -ENOENT ? 0 : size;
    folder->at = 0, folder->end = size;
  }
  *entry = (struct dirent *)(folder->records + folder->at);
  folder->at += (*entry)->d_reclen;
  folder->position = (*entry)->d_off;
  return 0;
}

struct dirent *readdir(DIR *folder) {
  struct dirent *entry;
  lock(&folder->lock);
  checked(next_entry(folder, &entry));
  unlock(&folder->lock);
  return entry;
}
#undef readdir64
ALIAS(readdir64, readdir);

int readdir_r(DIR *folder, struct dirent *copy, struct dirent **result) {
  lock(&folder->lock);
  int error = -next_entry(folder, result);
  if (*result) *result = memcpy(copy, *result, min_size((*result)->d_reclen, sizeof *copy));
  unlock(&folder->lock);
  return error;
}

long telldir(DIR *folder) { return folder->position; }

void seekdir(DIR *folder, long position) {
  lock(&folder->lock);
  folder->position = sys(lseek, folder->fd, position, SEEK_SET);
  folder->at = folder->end = 0;
  unlock(&folder->lock);
}

void rewinddir(DIR *folder) { seekdir(folder, 0); }
int alphasort(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}
int versionsort(const struct dirent **a, const struct dirent **b) {
  return strverscmp((*a)->d_name, (*b)->d_name);
}

int scandir(const char *path, struct dirent ***result, int (*select)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
  DIR *folder = opendir(path);
  if (!folder) return -1;
  struct dirent **list = NULL, **larger, *entry;
  size_t count = 0;
  long error;
  while (!(error = next_entry(folder, &entry)) && entry) {
    if (select && !select(entry)) continue;
    error = -ENOMEM;
    // The list doubles whenever its size reaches a power of two.
    if (!(larger = count & (count - 1) ? list : realloc(list, (2 * count + 1) * sizeof *list)))
      break;
    list = larger;
    if (!(list[count] = malloc(entry->d_reclen))) break;
    memcpy(list[count++], entry, entry->d_reclen);
  }
  closedir(folder);
  if (error) {
    while (count) free(list[--count]);
    free(list);
    return fail(-error);
  }
  if (compare) qsort(list, count, sizeof *list, (int (*)(const void *, const void *))compare);
  *result = list;
  return count;
}
