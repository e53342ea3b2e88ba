/* System calls (POSIX). */
#ifndef _UNISTD_H
#define _UNISTD_H
#include <Availability.h>
#include <sys/types.h>
extern char *optarg;
extern int optind, opterr, optopt, optreset;
#define _POSIX_VERSION 0x30db0L
#define _POSIX2_VERSION 0x30db0L
#define _XOPEN_VERSION 600
#define _POSIX_JOB_CONTROL 0x30db0L
#define _POSIX_SAVED_IDS 0x30db0L
#define _POSIX_REGEXP 0x30db0L
#define _POSIX_SHELL 0x30db0L
#define _POSIX_NO_TRUNC 0x30db0L
#define _POSIX_VDISABLE 255
#define _POSIX_BARRIERS (-1)
#define _POSIX_CLOCK_SELECTION (-1)
#define _POSIX_CPUTIME (-1)
#define _POSIX_FSYNC 0x30db0L
#define _POSIX_IPV6 0x30db0L
#define _POSIX_MAPPED_FILES 0x30db0L
#define _POSIX_MEMORY_PROTECTION 0x30db0L
#define _POSIX_MONOTONIC_CLOCK (-1)
#define _POSIX_READER_WRITER_LOCKS 0x30db0L
#define _POSIX_REALTIME_SIGNALS (-1)
#define _POSIX_SEMAPHORES (-1)
#define _POSIX_SHARED_MEMORY_OBJECTS (-1)
#define _POSIX_SPAWN 0x30db0L
#define _POSIX_SPIN_LOCKS (-1)
#define _POSIX_SYNCHRONIZED_IO (-1)
#define _POSIX_THREADS 0x30db0L
#define _POSIX_THREAD_ATTR_STACKSIZE 0x30db0L
#define _POSIX_THREAD_CPUTIME (-1)
#define _POSIX_THREAD_PROCESS_SHARED 0x30db0L
#define _POSIX_THREAD_SAFE_FUNCTIONS 0x30db0L
#define _POSIX_TIMEOUTS (-1)
#define _POSIX_TIMERS (-1)
#include <bits/descriptors.h>
#define _CS_PATH 1
#define _SC_ARG_MAX 1
#define _SC_CHILD_MAX 2
#define _SC_CLK_TCK 3
#define _SC_NGROUPS_MAX 4
#define _SC_OPEN_MAX 5
#define _SC_STREAM_MAX 26
#define _SC_JOB_CONTROL 6
#define _SC_SAVED_IDS 7
#define _SC_TIMERS 41
#define _SC_MAPPED_FILES 47
#define _SC_VERSION 8
#define _SC_PAGESIZE 29
#define _SC_PAGE_SIZE 29
#define _SC_SEM_VALUE_MAX 50
#define _SC_LINE_MAX 15
#define _SC_RE_DUP_MAX 16
#define _SC_2_VERSION 17
#define _SC_IOV_MAX 56
#define _SC_THREADS 96
#define _SC_GETGR_R_SIZE_MAX 70
#define _SC_GETPW_R_SIZE_MAX 71
#define _SC_LOGIN_NAME_MAX 73
#define _SC_TTY_NAME_MAX 101
#define _SC_THREAD_KEYS_MAX 86
#define _SC_THREAD_STACK_MIN 93
#define _SC_NPROCESSORS_CONF 57
#define _SC_NPROCESSORS_ONLN 58
#define _SC_PHYS_PAGES 200
#define _SC_ATEXIT_MAX 107
#define _SC_MONOTONIC_CLOCK 74
#define _SC_SYMLOOP_MAX 120
#define _SC_HOST_NAME_MAX 72
#define _PC_LINK_MAX 1
#define _PC_MAX_CANON 2
#define _PC_MAX_INPUT 3
#define _PC_NAME_MAX 4
#define _PC_PATH_MAX 5
#define _PC_PIPE_BUF 6
#define _PC_CHOWN_RESTRICTED 7
#define _PC_NO_TRUNC 8
#define _PC_VDISABLE 9
#define SEEK_DATA 4
#define SEEK_HOLE 3
#define EINTR 4

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
ssize_t pread(int, void *, size_t, off_t);
ssize_t pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int);
int dup(int);
int dup2(int, int);
int pipe(int *);
int fsync(int);
int lockf(int, int, off_t);
void sync(void);
int truncate(const char *, off_t);
int ftruncate(int, off_t);
int access(const char *, int);
int faccessat(int, const char *, int, int);
int chdir(const char *);
int fchdir(int);
int rmdir(const char *);
char *getcwd(char *, size_t);
int chown(const char *, uid_t, gid_t);
int lchown(const char *, uid_t, gid_t);
int fchown(int, uid_t, gid_t);
int fchownat(int, const char *, uid_t, gid_t, int);
int link(const char *, const char *);
int linkat(int, const char *, int, const char *, int);
int symlink(const char *, const char *);
int symlinkat(const char *, int, const char *);
ssize_t readlink(const char *, char *, size_t);
ssize_t readlinkat(int, const char *, char *, size_t);
int unlink(const char *);
int unlinkat(int, const char *, int);
pid_t fork(void);
void _exit(int) __RCC_NORETURN;
int execve(const char *, char *const *, char *const *);
int execv(const char *, char *const *);
int execvp(const char *, char *const *);
int execl(const char *, const char *, ...);
int execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
pid_t getpid(void);
pid_t getppid(void);
pid_t getpgrp(void);
pid_t getpgid(pid_t);
pid_t getsid(pid_t);
pid_t setsid(void);
int setpgid(pid_t, pid_t);
pid_t setpgrp(void);
int nice(int);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
int setuid(uid_t);
int seteuid(uid_t);
int setreuid(uid_t, uid_t);
int setgid(gid_t);
int setegid(gid_t);
int setregid(gid_t, gid_t);
int getgroups(int, gid_t *);
char *getlogin(void);
int getlogin_r(char *, size_t);
int gethostname(char *, size_t);
unsigned int alarm(unsigned int);
unsigned int sleep(unsigned int);
int usleep(useconds_t);
int pause(void);
int isatty(int);
int ttyname_r(int, char *, size_t);
int tcsetpgrp(int, pid_t);
char *ttyname(int);
pid_t tcgetpgrp(int);
long sysconf(int);
long pathconf(const char *, int);
long fpathconf(int, int);
size_t confstr(int, char *, size_t);
int getopt(int, char *const *, const char *);
void swab(const void *, void *, ssize_t);
int chroot(const char *);
int getpagesize(void);
int getdtablesize(void);
int sethostname(const char *, int);
char *getpass(const char *);
int gethostuuid(unsigned char *, const struct timespec *);
int fsctl(const char *, unsigned long, void *, unsigned int);
int mkstemp(char *);
char *mkdtemp(char *);
char *mktemp(char *);
#endif
