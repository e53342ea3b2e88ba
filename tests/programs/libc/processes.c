// not: dotnet
/* Signals, non-local jumps, the environment, and starting programs. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pty.h>
#include <pwd.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include "check.h"

static sigjmp_buf escape;
static char alternate[1 << 16];
static volatile int received;

static void on_fault(int signal, siginfo_t *info, void *context) {
  char here;
  siglongjmp(escape,
             info->si_addr == (void *)8 && &here > alternate && &here < alternate + sizeof alternate
                 ? 2
                 : 1);
}

static void count(int signal) { received++; }

static void signals(void) {
  CHECK(!sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL));
  CHECK(!sigaction(
      SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
      NULL));
  // The second fault is caught only if the jump restored the mask.
  for (volatile int i = 0; i < 2; i++) {
    int result = sigsetjmp(escape, 1);
    if (!result) **(volatile int *volatile[]){(int *)8} = 1;
    CHECK(result == 2);
  }

  sigset_t set, pending;
  int signal_number;
  CHECK(signal(SIGUSR1, count) == SIG_DFL && !raise(SIGUSR1) && received == 1 &&
        signal(SIGKILL, count) == SIG_ERR);
  CHECK(!sigemptyset(&set) && !sigaddset(&set, SIGUSR1) && !sigprocmask(SIG_BLOCK, &set, NULL) &&
        !kill(getpid(), SIGUSR1));
  CHECK(!sigpending(&pending) && sigismember(&pending, SIGUSR1) && !sigwait(&set, &signal_number) &&
        signal_number == SIGUSR1 && received == 1);
  CHECK(!strcmp(strsignal(SIGSEGV), "Segmentation fault") &&
        !strcmp(strerror(ENOENT), "No such file or directory") &&
        !strcmp(strerror(-3), "Unknown error -3"));
}

static void programs(void) {
  CHECK(!setenv("A", "1", 0) && !setenv("A", "2", 0) && !putenv("B=3") &&
        !strcmp(getenv("A"), "1") && setenv("A=", "", 1));
  CHECK(WEXITSTATUS(system("exit $A$B")) == 13 && !unsetenv("A") && !getenv("A"));

  char line[32];
  FILE *pipe = popen("echo one; exit 2", "r");
  CHECK(fgets(line, sizeof line, pipe) && !strcmp(line, "one\n") && WEXITSTATUS(pclose(pipe)) == 2);
  pipe = popen("read n; exit $n", "w");
  CHECK(fputs("5\n", pipe) >= 0 && WEXITSTATUS(pclose(pipe)) == 5);

  pid_t child;
  int status;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int fd = 3; fd < 9; fd++)
    CHECK(!posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_WRONLY, 0));
  CHECK(!posix_spawn_file_actions_adddup2(&actions, 8, 1));
  CHECK(!posix_spawnp(&child, "sh", &actions, NULL,
                      (char *[]){"sh", "-c", "echo hidden; exit 4", NULL}, environ));
  CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 4);
  CHECK(posix_spawnp(&child, "no such program", &actions, NULL, (char *[]){"x", NULL}, environ) ==
        ENOENT);
  posix_spawn_file_actions_destroy(&actions);

  if (!vfork()) execlp("sh", "sh", "-c", "kill -9 $$", (char *)NULL), _exit(1);
  CHECK(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL &&
        !WIFEXITED(status));
}

/* On a terminal, a line goes out without a flush. */
static void terminals(void) {
  int master, slave;
  char name[64], text[8] = "";
  struct termios settings;
  CHECK(!openpty(&master, &slave, name, NULL, NULL) && isatty(slave) &&
        !strcmp(ptsname(master), name));
  CHECK(!tcgetattr(slave, &settings) && settings.c_lflag & ECHO);
  cfmakeraw(&settings);
  CHECK(!tcsetattr(slave, TCSANOW, &settings) && fputs("a\nb", fdopen(slave, "w")) >= 0);
  CHECK(read(master, text, sizeof text) == 2 && !strcmp(text, "a\n"));
}

static void on_timer(union sigval value) { sem_post(value.sival_ptr); }

static void timers(void) {
  static sem_t done;
  sem_init(&done, 0, 0);
  timer_t timer;
  CHECK(!timer_create(CLOCK_MONOTONIC,
                      &(struct sigevent){.sigev_notify = SIGEV_THREAD,
                                         .sigev_notify_function = on_timer,
                                         .sigev_value.sival_ptr = &done},
                      &timer));
  CHECK(!timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000}, NULL) &&
        !sem_wait(&done));
  // The timer has a thread, which must change its credentials too.
  CHECK(!setgid(getgid()) && !timer_delete(timer));
}

int main(void) {
  signals();
  programs();
  terminals();
  timers();

  struct passwd user, *found;
  char buffer[512];
  CHECK(!strcmp(getpwuid(0)->pw_name, "root") && getgrnam("root")->gr_gid == 0 &&
        !getpwnam("no such user"));
  CHECK(getpwnam_r("root", &user, buffer, 4, &found) == ERANGE &&
        !getpwnam_r("root", &user, buffer, sizeof buffer, &found) && found == &user);
  CHECK(sysconf(_SC_PAGESIZE) >= 4096 && sysconf(_SC_NPROCESSORS_ONLN) >= 1 &&
        sysconf(_SC_NPROCESSORS_CONF) >= 1);
  CHECK(!dlopen("no-such-library.so", RTLD_NOW) && dlerror() && !dlerror());
}
