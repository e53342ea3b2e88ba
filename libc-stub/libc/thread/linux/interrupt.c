/* Interrupting a thread that is to be cancelled.
 *
 * A cancellation point checks the thread's flag and makes its system call in one short piece of
 * assembly; a signal that arrives there before the call has had any effect makes it skip the call.
 * So a request is never missed, and no result is lost. */
#include "thread/thread.h"
#include "arch/assembly.h"
#include "signal/signal.h"

static long cancellable_syscall(const long call[7]) {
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

void __allow_cancellation(void) { __libc.cancellable_syscall = cancellable_syscall; }

void __interrupt_thread(int id) {
  __set_signal_action(
      SIGNAL_CANCEL,
      &(struct sigaction){.sa_sigaction = on_request, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
  sys(tgkill, sys(getpid), id, SIGNAL_CANCEL);
}
