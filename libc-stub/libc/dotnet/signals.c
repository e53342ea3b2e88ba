/* Signals, of which there are only those that a thread sends to itself. */
#include "dotnet/runtime.h"
#include <signal.h>

void fail_fast(object message) METHOD("void System.Environment::FailFast(string)");

#define BIT(signal) (1UL << ((signal) - 1))

/* As signal/signal.c passes it. */
static struct action {
  void (*handler)(int);
  u64 flags, mask, mask_again;
} actions[_NSIG];
static _Thread_local u64 blocked, pending;

long __sys_rt_sigaction(int signal, const struct action *action, struct action *old) {
  if (action && (signal == SIGKILL || signal == SIGSTOP)) return -EINVAL;
  if (old) *old = actions[signal];
  if (action) actions[signal] = *action;
  return 0;
}

static void act_by_default(int signal) {
  if (BIT(signal) & (BIT(SIGCHLD) | BIT(SIGCONT) | BIT(SIGURG) | BIT(SIGWINCH))) return;
  // This prints the stack, and ends the process as `abort` should.
  if (signal == SIGABRT) fail_fast(__new_string("abort"));
  sys(exit_group, 128 + signal);
}

static void deliver_pending(void) {
  for (u64 ready; (ready = pending & ~blocked);) {
    int signal = __builtin_ctzl(ready) + 1;
    struct action action = actions[signal];
    u64 before = blocked;
    pending &= ~BIT(signal);
    if (action.handler == SIG_DFL) act_by_default(signal);
    if (action.handler == SIG_DFL || action.handler == SIG_IGN) continue;
    if (action.flags & SA_RESETHAND) actions[signal].handler = SIG_DFL;
    blocked |= action.mask | (action.flags & SA_NODEFER ? 0 : BIT(signal));
    if (action.flags & SA_SIGINFO) {
      siginfo_t info = {.si_signo = signal, .si_code = SI_USER};
      info.si_pid = __sys_getpid();
      ((void (*)(int, siginfo_t *, void *))action.handler)(signal, &info, NULL);
    } else {
      action.handler(signal);
    }
    blocked = before;
  }
}

long __sys_rt_sigprocmask(unsigned how, const u64 *set, u64 *old) {
  u64 before = blocked;
  if (set && how > SIG_SETMASK) return -EINVAL;
  if (set)
    blocked = (how == SIG_BLOCK     ? before | *set
               : how == SIG_UNBLOCK ? before & ~*set
                                    : *set) &
              ~(BIT(SIGKILL) | BIT(SIGSTOP));
  if (old) *old = before;
  if (pending) deliver_pending();
  return 0;
}

long __sys_rt_sigpending(u64 *set) { return *set = pending, 0; }

long __sys_tgkill(int process, int thread, unsigned signal) {
  if (signal >= _NSIG) return -EINVAL;
  if (process != __sys_getpid() || (signal && thread != __sys_gettid())) return -EPERM;
  if (signal) pending |= BIT(signal), deliver_pending();
  return 0;
}

long __sys_kill(int process, int signal) { return __sys_tgkill(process, __sys_gettid(), signal); }
