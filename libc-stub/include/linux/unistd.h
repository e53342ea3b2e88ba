/* POSIX's basic system interface. */
#ifndef _UNISTD_H
#define _UNISTD_H
#include <sys/types.h>
typedef __INTPTR_TYPE__ intptr_t;
typedef unsigned socklen_t;
#define _POSIX_VERSION 200809L
#define _POSIX2_VERSION 200809L
#define _XOPEN_VERSION 700
#define _POSIX_JOB_CONTROL 1
#define _POSIX_SAVED_IDS 1
#define _POSIX_REGEXP 1
#define _POSIX_SHELL 1
#define _POSIX_NO_TRUNC 1
#define _POSIX_VDISABLE 0
#define _POSIX_BARRIERS 200809L
#define _POSIX_CLOCK_SELECTION 200809L
#define _POSIX_CPUTIME 200809L
#define _POSIX_FSYNC 200809L
#define _POSIX_IPV6 200809L
#define _POSIX_MAPPED_FILES 200809L
#define _POSIX_MEMORY_PROTECTION 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_READER_WRITER_LOCKS 200809L
#define _POSIX_REALTIME_SIGNALS 200809L
#define _POSIX_SEMAPHORES 200809L
#define _POSIX_SHARED_MEMORY_OBJECTS 200809L
#define _POSIX_SPAWN 200809L
#define _POSIX_SPIN_LOCKS 200809L
#define _POSIX_SYNCHRONIZED_IO 200809L
#define _POSIX_THREADS 200809L
#define _POSIX_THREAD_ATTR_STACKSIZE 200809L
#define _POSIX_THREAD_CPUTIME 200809L
#define _POSIX_THREAD_PROCESS_SHARED 200809L
#define _POSIX_THREAD_SAFE_FUNCTIONS 200809L
#define _POSIX_TIMEOUTS 200809L
#define _POSIX_TIMERS 200809L
#include <bits/descriptors.h>
#define _CS_PATH 0
#define _SC_ARG_MAX 0
#define _SC_CHILD_MAX 1
#define _SC_CLK_TCK 2
#define _SC_NGROUPS_MAX 3
#define _SC_OPEN_MAX 4
#define _SC_STREAM_MAX 5
#define _SC_JOB_CONTROL 7
#define _SC_SAVED_IDS 8
#define _SC_TIMERS 11
#define _SC_MAPPED_FILES 16
#define _SC_VERSION 29
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_SEM_VALUE_MAX 33
#define _SC_LINE_MAX 43
#define _SC_RE_DUP_MAX 44
#define _SC_2_VERSION 46
#define _SC_IOV_MAX 60
#define _SC_THREADS 67
#define _SC_GETGR_R_SIZE_MAX 69
#define _SC_GETPW_R_SIZE_MAX 70
#define _SC_LOGIN_NAME_MAX 71
#define _SC_TTY_NAME_MAX 72
#define _SC_THREAD_KEYS_MAX 74
#define _SC_THREAD_STACK_MIN 75
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_PHYS_PAGES 85
#define _SC_AVPHYS_PAGES 86
#define _SC_ATEXIT_MAX 87
#define _SC_MONOTONIC_CLOCK 149
#define _SC_SYMLOOP_MAX 173
#define _SC_HOST_NAME_MAX 180
#define _PC_LINK_MAX 0
#define _PC_MAX_CANON 1
#define _PC_MAX_INPUT 2
#define _PC_NAME_MAX 3
#define _PC_PATH_MAX 4
#define _PC_PIPE_BUF 5
#define _PC_CHOWN_RESTRICTED 6
#define _PC_NO_TRUNC 7
#define _PC_VDISABLE 8

ssize_t read(int, void *, size_t), write(int, const void *, size_t);
ssize_t pread(int, void *, size_t, off_t), pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int), dup(int), dup2(int, int), pipe(int[2]);
int fsync(int), fdatasync(int), lockf(int, int, off_t);
void sync(void);
int truncate(const char *, off_t), ftruncate(int, off_t);
int access(const char *, int), faccessat(int, const char *, int, int);
int chdir(const char *), fchdir(int), rmdir(const char *);
char *getcwd(char *, size_t);
int chown(const char *, uid_t, gid_t), lchown(const char *, uid_t, gid_t);
int fchown(int, uid_t, gid_t), fchownat(int, const char *, uid_t, gid_t, int);
int link(const char *, const char *), linkat(int, const char *, int, const char *, int);
int symlink(const char *, const char *), symlinkat(const char *, int, const char *);
ssize_t readlink(const char *, char *, size_t), readlinkat(int, const char *, char *, size_t);
int unlink(const char *), unlinkat(int, const char *, int);

pid_t fork(void);
pid_t vfork(void) __attribute__((__returns_twice__));
void _exit(int) __RCC_NORETURN;
int execve(const char *, char *const[], char *const[]), fexecve(int, char *const[], char *const[]);
int execv(const char *, char *const[]), execvp(const char *, char *const[]);
int execl(const char *, const char *, ...), execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
pid_t getpid(void), getppid(void), getpgrp(void), getpgid(pid_t), getsid(pid_t), setsid(void);
int setpgid(pid_t, pid_t), setpgrp(void), nice(int);
uid_t getuid(void), geteuid(void);
gid_t getgid(void), getegid(void);
int setuid(uid_t), seteuid(uid_t), setreuid(uid_t, uid_t);
int setgid(gid_t), setegid(gid_t), setregid(gid_t, gid_t), getgroups(int, gid_t[]);
char *getlogin(void);
int getlogin_r(char *, size_t), gethostname(char *, size_t);

unsigned alarm(unsigned), sleep(unsigned);
int usleep(useconds_t), pause(void);
int isatty(int), ttyname_r(int, char *, size_t), tcsetpgrp(int, pid_t);
char *ttyname(int);
pid_t tcgetpgrp(int);
long sysconf(int), pathconf(const char *, int), fpathconf(int, int);
size_t confstr(int, char *, size_t);
int getopt(int, char *const[], const char *);
extern char *optarg;
extern int optind, opterr, optopt;

#ifdef __RCC_XSI
void swab(const void *, void *, ssize_t);
#endif
#ifdef __RCC_BSD
long syscall(long, ...);
int brk(void *), chroot(const char *), daemon(int, int), getentropy(void *, size_t);
void *sbrk(intptr_t);
int getpagesize(void), getdtablesize(void), sethostname(const char *, size_t);
void closefrom(int);
char *getpass(const char *);
#endif
#ifdef __RCC_GNU
#define SEEK_DATA 3
#define SEEK_HOLE 4
extern char **environ;
int dup3(int, int, int), pipe2(int[2], int), syncfs(int), close_range(unsigned, unsigned, int);
int eaccess(const char *, int), euidaccess(const char *, int);
int execvpe(const char *, char *const[], char *const[]);
char *get_current_dir_name(void);
pid_t gettid(void);
int setresuid(uid_t, uid_t, uid_t), getresuid(uid_t *, uid_t *, uid_t *);
int setresgid(gid_t, gid_t, gid_t), getresgid(gid_t *, gid_t *, gid_t *);
ssize_t copy_file_range(int, off_t *, int, off_t *, size_t, unsigned);
#define TEMP_FAILURE_RETRY(call)                                                                   \
  __extension__({                                                                                  \
    long __result;                                                                                 \
    do __result = (long)(call);                                                                    \
    while (__result == -1 && errno == EINTR);                                                      \
    __result;                                                                                      \
  })
#endif
#if defined __RCC_GNU || defined _LARGEFILE64_SOURCE
off_t lseek64(int, off_t, int);
int truncate64(const char *, off_t), ftruncate64(int, off_t);
ssize_t pread64(int, void *, size_t, off_t), pwrite64(int, const void *, size_t, off_t);
#endif
#endif
