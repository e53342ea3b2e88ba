/* Signals (C17 7.14, POSIX). */
#ifndef _SIGNAL_H
#define _SIGNAL_H
#include <bits/threads.h>
#include <bits/time.h>
typedef int sig_atomic_t;
typedef unsigned sigset_t;
typedef void (*sig_t)(int);
union sigval {
  int sival_int;
  void *sival_ptr;
};
typedef struct __siginfo {
  int si_signo, si_errno, si_code;
  pid_t si_pid;
  uid_t si_uid;
  int si_status;
  void *si_addr;
  union sigval si_value;
  long si_band;
  unsigned long __pad[7];
} siginfo_t;
typedef struct __darwin_sigaltstack {
  void *ss_sp;
  size_t ss_size;
  int ss_flags;
} stack_t;
struct sigaction {
  union {
    void (*__sa_handler)(int);
    void (*__sa_sigaction)(int, siginfo_t *, void *);
  } __sigaction_u;
  sigset_t sa_mask;
  int sa_flags;
};
#define sa_handler __sigaction_u.__sa_handler
#define sa_sigaction __sigaction_u.__sa_sigaction
#define SIG_DFL ((sig_t)0)
#define SIG_IGN ((sig_t)1)
#define SIG_ERR ((sig_t) - 1)
sig_t signal(int, sig_t);
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGIOT 6
#define SIGBUS 10
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 30
#define SIGSEGV 11
#define SIGUSR2 31
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGCHLD 20
#define SIGCONT 19
#define SIGSTOP 17
#define SIGTSTP 18
#define SIGTTIN 21
#define SIGTTOU 22
#define SIGURG 16
#define SIGXCPU 24
#define SIGXFSZ 25
#define SIGVTALRM 26
#define SIGPROF 27
#define SIGWINCH 28
#define SIGIO 23
#define SIGSYS 12
#define MINSIGSTKSZ 0x8000
#define SIGSTKSZ 0x20000
#define SIG_BLOCK 1
#define SIG_UNBLOCK 2
#define SIG_SETMASK 3
#define SS_ONSTACK 1
#define SS_DISABLE 4
#define SA_NOCLDSTOP 8
#define SA_NOCLDWAIT 32
#define SA_SIGINFO 64
#define SA_ONSTACK 1
#define SA_RESTART 2
#define SA_NODEFER 16
#define SA_RESETHAND 4
#define SI_USER 0x10001
#define SI_QUEUE 0x10002
#define SI_TIMER 0x10003
#define SI_MESGQ 0x10005
#define SI_ASYNCIO 65540
#define ILL_ILLOPC 1
#define ILL_ILLOPN 4
#define ILL_ILLADR 5
#define ILL_ILLTRP 2
#define ILL_PRVOPC 3
#define ILL_PRVREG 6
#define ILL_COPROC 7
#define ILL_BADSTK 8
#define FPE_INTDIV 7
#define FPE_INTOVF 8
#define FPE_FLTDIV 1
#define FPE_FLTOVF 2
#define FPE_FLTUND 3
#define FPE_FLTRES 4
#define FPE_FLTINV 5
#define FPE_FLTSUB 6
#include <bits/signal-codes.h>
#define SIGEV_SIGNAL 1
#define SIGEV_NONE 0
#define SIGEV_THREAD 3
#define NSIG 32
#define SIGEMT 7
#define SIGINFO 29

int raise(int);
int sigaction(int, const struct sigaction *, struct sigaction *);
int kill(pid_t, int);
int killpg(pid_t, int);
int sigaltstack(const stack_t *, stack_t *);
int siginterrupt(int, int);
int sigemptyset(sigset_t *);
int sigfillset(sigset_t *);
int sigaddset(sigset_t *, int);
int sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int);
int sigprocmask(int, const sigset_t *, sigset_t *);
int pthread_sigmask(int, const sigset_t *, sigset_t *);
int sigpending(sigset_t *);
int sigsuspend(const sigset_t *);
int sigwait(const sigset_t *, int *);
int pthread_kill(pthread_t, int);
void psignal(int, const char *);
#endif
