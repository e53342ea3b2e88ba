/* The ids of the process, its group and its user, and waiting for children. */
#include "internal.h"
#include <grp.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t getpid(void) { return sys(getpid); }
pid_t getppid(void) { return sys(getppid); }
pid_t gettid(void) { return sys(gettid); }
pid_t getpgrp(void) { return sys(getpgid, 0); }
pid_t getpgid(pid_t process) { return checked(sys(getpgid, process)); }
int setpgid(pid_t process, pid_t group) { return checked(sys(setpgid, process, group)); }
int setpgrp(void) { return setpgid(0, 0); }
pid_t getsid(pid_t process) { return checked(sys(getsid, process)); }
pid_t setsid(void) { return checked(sys(setsid)); }

uid_t getuid(void) { return sys(getuid); }
uid_t geteuid(void) { return sys(geteuid); }
gid_t getgid(void) { return sys(getgid); }
gid_t getegid(void) { return sys(getegid); }
int getresuid(uid_t *real, uid_t *effective, uid_t *saved) {
  return checked(sys(getresuid, real, effective, saved));
}
int getresgid(gid_t *real, gid_t *effective, gid_t *saved) {
  return checked(sys(getresgid, real, effective, saved));
}
int getgroups(int count, gid_t groups[]) { return checked(sys(getgroups, count, groups)); }

/* To the kernel credentials belong to a thread, but to POSIX they belong to the process. */
static int change_credentials(long number, long a, long b, long c) {
  return checked(__libc.syscall_in_all_threads ? __libc.syscall_in_all_threads(number, a, b, c)
                                               : raw_syscall(a, b, c, 0, 0, 0, number));
}

int setuid(uid_t user) { return change_credentials(SYS_setuid, user, 0, 0); }
int setgid(gid_t group) { return change_credentials(SYS_setgid, group, 0, 0); }
int setreuid(uid_t real, uid_t effective) {
  return change_credentials(SYS_setreuid, real, effective, 0);
}
int setregid(gid_t real, gid_t effective) {
  return change_credentials(SYS_setregid, real, effective, 0);
}
int setresuid(uid_t real, uid_t effective, uid_t saved) {
  return change_credentials(SYS_setresuid, real, effective, saved);
}
int setresgid(gid_t real, gid_t effective, gid_t saved) {
  return change_credentials(SYS_setresgid, real, effective, saved);
}
int seteuid(uid_t user) { return setresuid(-1, user, -1); }
int setegid(gid_t group) { return setresgid(-1, group, -1); }
int setgroups(size_t count, const gid_t *groups) {
  return change_credentials(SYS_setgroups, count, (long)groups, 0);
}

pid_t wait4(pid_t child, int *status, int options, struct rusage *usage) {
  return checked(sys_wait(wait4, child, status, options, usage));
}
pid_t wait3(int *status, int options, struct rusage *usage) {
  return wait4(-1, status, options, usage);
}
pid_t waitpid(pid_t child, int *status, int options) { return wait4(child, status, options, NULL); }
pid_t wait(int *status) { return wait4(-1, status, 0, NULL); }
int waitid(idtype_t kind, id_t id, siginfo_t *info, int options) {
  return checked(sys_wait(waitid, kind, id, info, options));
}
