/* Cancellation. A request sets the target's flag, and interrupts it if it is waiting. */
#include "thread/thread.h"

void pthread_testcancel(void) {
  if (LOAD(&__self.cancel_requested) && !__self.cancel_disabled) pthread_exit(PTHREAD_CANCELED);
}

int pthread_cancel(pthread_t id) {
  struct thread *thread = thread_of(id);
  __allow_cancellation();
  int target = LOAD(&thread->id);
  // Once the flag is set, a detached target may be gone.
  if (!SWAP(&thread->cancel_requested, 1) && target) __interrupt_thread(target);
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
