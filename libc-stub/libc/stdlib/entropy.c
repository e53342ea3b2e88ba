/* Randomness from the kernel, and the temporary names made from it. */
#include "time/calendar.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>

ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
  return checked(sys_wait(getrandom, buffer, size, flags));
}

static long fill(char *buffer, size_t size) {
  while (size) {
    long count = sys(getrandom, buffer, size, 0);
    if (count < 0 && count != -EINTR) return count;
    if (count > 0) buffer += count, size -= count;
  }
  return 0;
}

int getentropy(void *buffer, size_t size) {
  return size > 256 ? fail(EIO) : checked(fill(buffer, size));
}

void arc4random_buf(void *buffer, size_t size) {
  if (fill(buffer, size)) __fatal("arc4random: the kernel gives no random numbers\n");
}

unsigned arc4random(void) {
  unsigned value;
  arc4random_buf(&value, sizeof value);
  return value;
}

unsigned arc4random_uniform(unsigned bound) {
  if (bound < 2) return 0;
  // Rejects the values that would favour small results.
  unsigned value;
  do value = arc4random();
  while (value < -bound % bound);
  return value % bound;
}

long __make_temporary(char *pattern, int suffix_length, long (*create)(const char *, int),
                      int flags) {
  static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  size_t length = strlen(pattern);
  if (suffix_length < 0 || length < 6UL + suffix_length) return -EINVAL;
  char *name = pattern + length - suffix_length - 6;
  if (memcmp(name, "XXXXXX", 6)) return -EINVAL;
  long result = -EEXIST;
  for (int attempt = 0; result == -EEXIST && attempt < TMP_MAX; attempt++) {
    u64 random;
    if (sys(getrandom, &random, sizeof random, GRND_NONBLOCK) < 0) {
      struct timespec now;
      sys(clock_gettime, CLOCK_REALTIME, &now);
      random = now.tv_nsec * 0x9e3779b97f4a7c15 + (u64)name;
    }
    for (int i = 0; i < 6; i++, random /= 62) name[i] = alphabet[random % 62];
    result = create(pattern, flags);
  }
  return result;
}

long __create_new_file(const char *path, int flags) {
  return sys(openat, AT_FDCWD, path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
}
static long create_folder(const char *path, UNUSED int flags) {
  return sys(mkdirat, AT_FDCWD, path, 0700);
}

static long check_absent(const char *path, UNUSED int flags) {
  long result = sys(newfstatat, AT_FDCWD, path, &(struct stat){0}, AT_SYMLINK_NOFOLLOW);
  return result == -ENOENT ? 0 : result ? result : -EEXIST;
}

int mkostemps(char *pattern, int suffix_length, int flags) {
  return checked(__make_temporary(pattern, suffix_length, __create_new_file, flags));
}
int mkostemp(char *pattern, int flags) { return mkostemps(pattern, 0, flags); }
int mkstemps(char *pattern, int suffix_length) { return mkostemps(pattern, suffix_length, 0); }
int mkstemp(char *pattern) { return mkostemps(pattern, 0, 0); }
ALIAS(mkstemp64, mkstemp);
char *mkdtemp(char *pattern) {
  return checked(__make_temporary(pattern, 0, create_folder, 0)) ? NULL : pattern;
}

char *mktemp(char *pattern) {
  if (checked(__make_temporary(pattern, 0, check_absent, 0))) *pattern = 0;
  return pattern;
}

char *tmpnam(char *name) {
  static char own[L_tmpnam];
  name = strcpy(name ? name : own, P_tmpdir "/fileXXXXXX");
  return checked(__make_temporary(name, 0, check_absent, 0)) ? NULL : name;
}
