/* What the system layer for .NET imitates, and Linux does itself: commands, pipes, mappings,
 * signals and clocks. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include "check.h"

static void commands(void) {
  char line[32];
  CHECK(!setenv("WORD", "a 'b' \"c\"", 1) && WEXITSTATUS(system("exit 3")) == 3);
  FILE *command = popen("echo \"$WORD\" '\\'", "r");
  CHECK(fgets(line, sizeof line, command) && !strcmp(line, "a 'b' \"c\" \\\n") && !pclose(command));
  CHECK((command = popen("read n; exit $n", "w")) && fputs("7\n", command) >= 0 &&
        WEXITSTATUS(pclose(command)) == 7);
  int ends[2];
  CHECK(!pipe(ends) && write(ends[1], "abc", 3) == 3 && !close(ends[1]));
  CHECK(read(ends[0], line, sizeof line) == 3 && !read(ends[0], line, 1) &&
        lseek(ends[0], 0, SEEK_SET) < 0 && errno == ESPIPE);
}

static void files(void) {
  static char big[200000], copy[sizeof big];
  struct stat by_name, by_descriptor;
  int fd = open("data", O_RDWR | O_CREAT | O_EXCL, 0600),
      appender = open("data", O_WRONLY | O_APPEND);
  CHECK(getrandom(big, 256, 0) == 256 && memcmp(big, copy, 256));
  CHECK(write(fd, big, sizeof big) == sizeof big && write(appender, "end", 3) == 3 && !fsync(fd));
  CHECK(pread(fd, copy, sizeof copy, 0) == sizeof copy && !memcmp(big, copy, sizeof big) &&
        read(fd, copy, 9) == 3);
  CHECK(!stat("data", &by_name) && !fstat(fd, &by_descriptor) &&
        by_name.st_ino == by_descriptor.st_ino);
  CHECK(by_name.st_size == sizeof big + 3 && by_name.st_mode == (S_IFREG | 0600));
  CHECK(read(appender, copy, 1) < 0 && errno == EBADF && open("none/x", O_RDONLY) < 0 &&
        errno == ENOENT);

  char *shared = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 4096);
  char *own = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
  CHECK(shared != MAP_FAILED && own != MAP_FAILED && !memcmp(own, big, 256));
  shared[1] = 's', own[4098] = 'p';
  CHECK(!msync(shared, 8192, MS_SYNC) && pread(fd, copy, 3, 4096) == 3 &&
        !memcmp(copy, "\0s\0", 3));
  CHECK(!munmap(shared, 8192) && !munmap(own, 4096) && own[4098] == 'p' &&
        !munmap(own + 4096, 4096));

  CHECK(!mkdir("dir", 0777) && mkdir("dir", 0777) && errno == EEXIST && mkdir("none/dir", 0777) &&
        errno == ENOENT);
  CHECK(!close(creat("dir/old", 0666)) && !rename("data", "dir/old") && access("data", F_OK) &&
        rmdir("dir") && errno == ENOTEMPTY);
  CHECK(unlink("dir") && !unlink("dir/../dir/old") && unlink("dir/old") && errno == ENOENT &&
        !rmdir("dir/"));
  CHECK(!ftruncate(fd, 5) && !fstat(fd, &by_descriptor) && by_descriptor.st_size == 5);
}

static volatile sig_atomic_t caught;
static void note(int signal) { caught += signal; }

static void signals(void) {
  sigset_t set;
  CHECK(signal(SIGUSR1, note) == SIG_DFL && !raise(SIGUSR1) && caught == SIGUSR1);
  CHECK(!sigemptyset(&set) && !sigaddset(&set, SIGUSR1) && !sigprocmask(SIG_BLOCK, &set, NULL));
  CHECK(!kill(getpid(), SIGUSR1) && caught == SIGUSR1 && !sigprocmask(SIG_UNBLOCK, &set, NULL) &&
        caught == 2 * SIGUSR1);
}

int main(void) {
  commands();
  files();
  signals();
  struct timespec before, after;
  CHECK(!clock_gettime(CLOCK_MONOTONIC, &before) && !usleep(3000) &&
        !clock_gettime(CLOCK_MONOTONIC, &after));
  CHECK((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 3000000);
  CHECK(time(NULL) > 1700000000 && clock() >= 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0);
}
