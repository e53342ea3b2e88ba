// not: mono
/* Paths, directories, patterns and the less usual streams. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include "check.h"

static char root[PATH_MAX];

static int resolves(const char *path, const char *expected) {
  char result[PATH_MAX];
  return realpath(path, result) && !strncmp(result, root, strlen(root)) &&
         !strcmp(result + strlen(root), expected);
}

static int expands(const char *pattern, int flags, const char *expected) {
  char joined[256] = "";
  glob_t paths;
  if (glob(pattern, flags, NULL, &paths)) return !expected;
  for (char **path = paths.gl_pathv; *path; path++) strcat(strcat(joined, *path), " ");
  globfree(&paths);
  return !strcmp(joined, expected);
}

static void paths(void) {
  CHECK(!mkdir("d", 0777) && !mkdir("d/e", 0777) && !symlink("d/e", "link") &&
        !symlink("loop", "loop"));
  for (const char *const *name = (const char *[]){"a.c", "b.c", ".hidden", "d/x.c", "d/e/*", NULL};
       *name; name++)
    CHECK(!close(creat(*name, 0666)));
  CHECK(resolves(".", "") && resolves("link/../x.c", "/d/x.c") && resolves("d//./e/", "/d/e"));
  CHECK(!realpath("loop", NULL) && errno == ELOOP && !realpath("a.c/", NULL) && errno == ENOTDIR &&
        !realpath("a.c/..", NULL) && !realpath("none", NULL));
  CHECK(!strcmp(realpath("/..", NULL), "/"));

  CHECK(expands("*.c", 0, "a.c b.c ") && expands("*/*.c", 0, "d/x.c ") &&
        expands("[d-l]*", GLOB_MARK, "d/ link/ loop "));
  CHECK(expands("*/", 0, "d/ link/ ") && expands(".h*", 0, ".hidden ") &&
        expands("l*/\\*", 0, "link/* ") && expands("loop", 0, "loop "));
  CHECK(expands("z*", 0, NULL) && expands("z*", GLOB_NOCHECK, "z* ") &&
        expands("{b,{z,a}}.c", GLOB_BRACE, "b.c a.c "));
  CHECK(!setenv("HOME", "d", 1) && expands("~/*.c", GLOB_TILDE, "d/x.c "));

  struct dirent **entries;
  struct stat status;
  CHECK(scandir("d", &entries, NULL, alphasort) == 4 && !strcmp(entries[3]->d_name, "x.c"));
  CHECK(!utime("a.c", &(struct utimbuf){1, 2}) && !truncate("b.c", 9) && !stat("a.c", &status) &&
        status.st_mtime == 2);
  CHECK(!stat("b.c", &status) && status.st_size == 9 && status.st_nlink == 1 &&
        !lstat("link", &status) && S_ISLNK(status.st_mode));
}

static void streams(void) {
  char *text, fixed[8], line[16];
  size_t size;
  FILE *file = open_memstream(&text, &size);
  CHECK(fprintf(file, "%20000d", 1) == 20000 && !fflush(file) && size == 20000 &&
        fputs("end", file) >= 0 && !fclose(file) && !strcmp(text + 19999, "1end"));
  file = fmemopen(fixed, sizeof fixed, "w+");
  CHECK(fputs("abc", file) >= 0 && !fseek(file, 1, SEEK_SET) && fgets(line, sizeof line, file) &&
        !strcmp(line, "bc") && !strcmp(fixed, "abc"));
  CHECK(fputs("too long", file) >= 0 && fflush(file) == EOF && ferror(file));
  fclose(file);

  CHECK(!fopen("a.c", "wx") && errno == EEXIST && (file = fopen("a.c", "r")) &&
        fputc('x', file) == EOF && ferror(file));
  int fd = fileno(file);
  CHECK(freopen("b.c", "a", file) == file && fileno(file) == fd && ftell(file) == 9 &&
        fputs("12 34", file) >= 0 && !fclose(file));
  // Flushing gives back what was read ahead.
  int number;
  CHECK((fd = open("b.c", O_RDONLY)) >= 0 && (file = fdopen(dup(fd), "r")) &&
        !fseek(file, 9, SEEK_SET));
  CHECK(fscanf(file, "%d", &number) == 1 && number == 12 && !fflush(file) &&
        lseek(fd, 0, SEEK_CUR) == 11);
  CHECK((file = fopen("/dev/full", "w")) && fputs("x", file) >= 0 && fclose(file) == EOF &&
        errno == ENOSPC);
  CHECK(asprintf(&text, "%300s%n", "x", &number) == 300 && number == 300 &&
        sscanf(text, "%ms", &text) == 1 && !strcmp(text, "x"));
}

static int removed;
static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  return removed++, remove(path);
}

int main(void) {
  char pattern[] = "/tmp/filesXXXXXX";
  CHECK(mkdtemp(pattern) && !chdir(pattern) && getcwd(root, sizeof root));
  paths();
  streams();
  CHECK(!nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS) && removed == 10 && access(root, F_OK));
}
