/* Waiting for child processes. */
#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H
#include <bits/wait.h>
#include <signal.h>
#include <sys/types.h>
struct rusage;
pid_t wait(int *), waitpid(pid_t, int *, int);
#ifdef __RCC_POSIX
typedef enum { P_ALL, P_PID, P_PGID, P_PIDFD } idtype_t;
int waitid(idtype_t, id_t, siginfo_t *, int);
#define WCOREDUMP(status) ((status) & 0x80)
#define WAIT_ANY (-1)
pid_t wait3(int *, int, struct rusage *), wait4(pid_t, int *, int, struct rusage *);
#endif
#endif
