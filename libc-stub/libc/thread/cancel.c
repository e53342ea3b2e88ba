/* Cancellation.
 *
 * A request sets the target's flag and signals it. A cancellation point checks the flag and makes
 * its system call in one short piece of assembly; a signal that arrives there before the call has
 * had any effect makes it skip the call. So a request is never missed, and no result is lost. */
#include "thread/thread.h"
#include "arch/assembly.h"
#include "signal/signal.h"

void pthread_testcancel(void) {
  if (LOAD(&__self.cancel_requested) && !__self.cancel_disabled) pthread_exit(PTHREAD_CANCELED);
}

long __cancellable_syscall(const long call[7]) {
  if (__self.cancel_disabled)
    return raw_syscall(call[0], call[1], call[2], call[3], call[4], call[5], call[6]);
  long result = __syscall_unless(call, &__self.cancel_requested);
  if (result == -EINTR) pthread_testcancel();
  return result;
}

static void on_request(UNUSED int signal, UNUSED siginfo_t *info, void *interrupted) {
  ucontext_t *context = interrupted;
  if (!LOAD(&__self.cancel_requested) || __self.cancel_disabled) return;
  if (__self.cancel_asynchronous) pthread_exit(PTHREAD_CANCELED);
  u64 pc = INTERRUPTED_PC(context);
  if (pc >= (u64)__syscall_unless && pc < (u64)__syscall_done)
    INTERRUPTED_PC(context) = (u64)__syscall_skipped;
}

int pthread_cancel(pthread_t id) {
  struct thread *thread = thread_of(id);
  __set_signal_action(
      SIGNAL_CANCEL,
      &(struct sigaction){.sa_sigaction = on_request, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
  __libc.cancellable_syscall = __cancellable_syscall;
  int target = LOAD(&thread->id);
  // Once the flag is set, a detached target may be gone.
  if (!SWAP(&thread->cancel_requested, 1) && target)
    sys(tgkill, sys(getpid), target, SIGNAL_CANCEL);
  return 0;
}

static int set_mode(bool *mode, int value, int *old) {
  if ((unsigned)value > 1) return EINVAL;
  if (old) *old = *mode;
  STORE(mode, value);
  if (__self.cancel_asynchronous) pthread_testcancel();
  return 0;
}

int pthread_setcancelstate(int state, int *old) {
  return set_mode(&__self.cancel_disabled, state, old);
}
int pthread_setcanceltype(int type, int *old) {
  return set_mode(&__self.cancel_asynchronous, type, old);
}
