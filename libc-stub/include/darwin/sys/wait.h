/* Waiting for processes (POSIX). */
#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H
#include <signal.h>
#include <sys/resource.h>
typedef enum { P_ALL, P_PID, P_PGID } idtype_t;
#define WEXITSTATUS(status) ((status) >> 8 & 0xff)
#define WTERMSIG(status) ((status) & 0x7f)
#define WSTOPSIG(status) ((status) >> 8)
#define WCOREDUMP(status) ((status) & 0x80)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) (WTERMSIG(status) != 0x7f && WTERMSIG(status) != 0)
#define WIFSTOPPED(status) (WTERMSIG(status) == 0x7f && WSTOPSIG(status) != SIGCONT)
#define WIFCONTINUED(status) (WTERMSIG(status) == 0x7f && WSTOPSIG(status) == SIGCONT)
#define WNOHANG 1
#define WUNTRACED 2
#define WSTOPPED 8
#define WEXITED 4
#define WCONTINUED 16
#define WNOWAIT 32
#define WAIT_ANY (-1)

pid_t wait(int *);
pid_t waitpid(pid_t, int *, int);
int waitid(idtype_t, id_t, siginfo_t *, int);
pid_t wait3(int *, int, struct rusage *);
pid_t wait4(pid_t, int *, int, struct rusage *);
#endif
