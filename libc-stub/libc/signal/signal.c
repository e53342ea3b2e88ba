/* Signal actions, masks and sets, and sending and awaiting signals. */
#include "internal.h"
#include "arch/assembly.h"
#include "signal/signal.h"

#define BIT(signal) (1UL << ((signal) - 1))
#define RESERVED (BIT(SIGNAL_CANCEL) | BIT(SIGNAL_BROADCAST))

struct kernel_action {
  void (*handler)(int);
  u64 flags;
#if HAS_SIGNAL_RESTORER
  void (*restorer)(void);
#endif
  u64 mask;
#if !HAS_SIGNAL_RESTORER
  /* qemu 7 expects a restorer on every ISA, so it reads and writes the mask here. */
  u64 mask_again;
#endif
};

long __set_signal_action(int signal, const struct sigaction *action, struct sigaction *old) {
  struct kernel_action wanted, previous;
  if (action) {
    wanted = (struct kernel_action){.handler = action->sa_handler,
                                    .flags = (unsigned)action->sa_flags,
                                    .mask = action->sa_mask.__bits[0]};
#if HAS_SIGNAL_RESTORER
    enum { SA_RESTORER = 0x04000000 };
    wanted.flags |= SA_RESTORER;
    wanted.restorer = __restore_rt;
#else
    wanted.mask_again = wanted.mask;
#endif
  }
  long result = sys(rt_sigaction, signal, action ? &wanted : NULL, &previous, KERNEL_SIGSET_SIZE);
  if (old && !result)
    *old = (struct sigaction){
        .sa_handler = previous.handler, .sa_mask = {{previous.mask}}, .sa_flags = previous.flags};
  return result;
}

static bool is_valid(int signal) {
  return signal > 0 && signal < _NSIG && !(BIT(signal) & RESERVED);
}

static int change_action(int signal, const struct sigaction *action, struct sigaction *old) {
  return is_valid(signal) ? checked(__set_signal_action(signal, action, old)) : fail(EINVAL);
}
ALIAS(sigaction, change_action);

/* The signals for which `siginterrupt` has turned off restarting. */
static u64 interrupting;

void (*signal(int signal, void (*handler)(int)))(int) {
  struct sigaction action = {.sa_handler = handler}, old;
  if (is_valid(signal) && !(interrupting & BIT(signal))) action.sa_flags = SA_RESTART;
  return change_action(signal, &action, &old) ? SIG_ERR : old.sa_handler;
}

/* What glibc's headers call for `signal` in a strict build. */
void (*__sysv_signal(int signal, void (*handler)(int)))(int) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_NODEFER}, old;
  return change_action(signal, &action, &old) ? SIG_ERR : old.sa_handler;
}

int siginterrupt(int signal, int interrupt) {
  struct sigaction action;
  if (change_action(signal, NULL, &action)) return -1;
  interrupting = interrupt ? interrupting | BIT(signal) : interrupting & ~BIT(signal);
  action.sa_flags = interrupt ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
  return change_action(signal, &action, NULL);
}

int sigemptyset(sigset_t *set) {
  *set = (sigset_t){{0}};
  return 0;
}

int sigfillset(sigset_t *set) {
  *set = (sigset_t){{~RESERVED}};
  return 0;
}

int sigaddset(sigset_t *set, int signal) {
  if (!is_valid(signal)) return fail(EINVAL);
  set->__bits[0] |= BIT(signal);
  return 0;
}

int sigdelset(sigset_t *set, int signal) {
  if (!is_valid(signal)) return fail(EINVAL);
  set->__bits[0] &= ~BIT(signal);
  return 0;
}

int sigismember(const sigset_t *set, int signal) {
  return signal > 0 && signal < _NSIG ? (set->__bits[0] & BIT(signal)) != 0 : fail(EINVAL);
}

int sigisemptyset(const sigset_t *set) { return !set->__bits[0]; }

int sigorset(sigset_t *set, const sigset_t *a, const sigset_t *b) {
  *set = (sigset_t){{a->__bits[0] | b->__bits[0]}};
  return 0;
}

int sigandset(sigset_t *set, const sigset_t *a, const sigset_t *b) {
  *set = (sigset_t){{a->__bits[0] & b->__bits[0]}};
  return 0;
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
  u64 mask = set ? set->__bits[0] & ~RESERVED : 0;
  return -sys(rt_sigprocmask, how, set ? &mask : NULL, old, KERNEL_SIGSET_SIZE);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  return checked(-pthread_sigmask(how, set, old));
}
int sigpending(sigset_t *set) { return checked(sys(rt_sigpending, set, KERNEL_SIGSET_SIZE)); }
int sigsuspend(const sigset_t *mask) {
  return checked(sys_wait(rt_sigsuspend, mask, KERNEL_SIGSET_SIZE));
}
int sigaltstack(const stack_t *stack, stack_t *old) {
  return checked(sys(sigaltstack, stack, old));
}

int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout) {
  return checked(sys_wait(rt_sigtimedwait, set, info, timeout, KERNEL_SIGSET_SIZE));
}

int sigwaitinfo(const sigset_t *set, siginfo_t *info) { return sigtimedwait(set, info, NULL); }

int sigwait(const sigset_t *set, int *signal) {
  long result;
  do result = sys_wait(rt_sigtimedwait, set, NULL, NULL, KERNEL_SIGSET_SIZE);
  while (result == -EINTR);
  if (result < 0) return -result;
  *signal = result;
  return 0;
}

int kill(pid_t process, int signal) { return checked(sys(kill, process, signal)); }
int killpg(pid_t group, int signal) { return group < 0 ? fail(EINVAL) : kill(-group, signal); }

int sigqueue(pid_t process, int signal, union sigval value) {
  siginfo_t info = {.si_signo = signal, .si_code = SI_QUEUE, .__size = {0}};
  info.si_pid = sys(getpid);
  info.si_uid = sys(getuid);
  info.si_value = value;
  return checked(sys(rt_sigqueueinfo, process, signal, &info));
}

int __libc_current_sigrtmin(void) { return SIGRTMIN; }
int __libc_current_sigrtmax(void) { return SIGRTMAX; }
