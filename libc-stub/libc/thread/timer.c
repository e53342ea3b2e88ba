/* POSIX timers. A `timer_t` is the kernel's id. A SIGEV_THREAD timer has a thread of its own, which
 * waits for the timer's signal and calls the function. */
#include "thread/thread.h"
#include <signal.h>
#include <stdlib.h>

struct kernel_event {
  union sigval value;
  int signal, notify, thread_id, reserved[11];
};

static struct notifier {
  struct notifier *next;
  struct sigevent event;
  int timer, deleted;
  pthread_t thread;
} *notifiers;
static int notifiers_lock;

static void *notify(void *argument) {
  struct notifier *notifier = argument;
  u64 awaited = 1UL << (SIGNAL_CANCEL - 1);
  __restore_signals(~(1UL << (SIGNAL_BROADCAST - 1)));
  STORE(&notifier->thread, pthread_self());
  siginfo_t info;
  // Only `retire` sends the signal by hand.
  while (sys(rt_sigtimedwait, &awaited, &info, NULL, KERNEL_SIGSET_SIZE) < 0 ||
         info.si_code == SI_TIMER) {
    if (info.si_code == SI_TIMER && !LOAD(&notifier->deleted))
      notifier->event.sigev_notify_function(notifier->event.sigev_value);
    info.si_code = 0;
  }
  free(notifier);
  return NULL;
}

static void retire(struct notifier *notifier) {
  STORE(&notifier->deleted, 1);
  sys(tgkill, sys(getpid), thread_of(notifier->thread)->id, SIGNAL_CANCEL);
}

static int create_with_thread(clockid_t clock, const struct sigevent *event, int *timer) {
  enum { SIGEV_THREAD_ID = 4 };
  struct notifier *notifier = calloc(1, sizeof *notifier);
  if (!notifier) return -1;
  notifier->event = *event;
  pthread_t thread;
  int error = pthread_create(&thread, event->sigev_notify_attributes, notify, notifier);
  if (error) return free(notifier), fail(error);
  pthread_detach(thread);
  while (!LOAD(&notifier->thread)) sys(sched_yield);

  struct kernel_event target = {
      .signal = SIGNAL_CANCEL, .notify = SIGEV_THREAD_ID, .thread_id = thread_of(thread)->id};
  if (checked(sys(timer_create, clock, &target, timer))) return retire(notifier), -1;
  notifier->timer = *timer;
  lock(&notifiers_lock);
  notifier->next = notifiers;
  notifiers = notifier;
  unlock(&notifiers_lock);
  return 0;
}

int timer_create(clockid_t clock, struct sigevent *event, timer_t *result) {
  int timer;
  if (event && event->sigev_notify == SIGEV_THREAD
          ? create_with_thread(clock, event, &timer)
          : checked(sys(timer_create, clock, event, &timer)))
    return -1;
  *result = (timer_t)(long)timer;
  return 0;
}

int timer_delete(timer_t timer) {
  lock(&notifiers_lock);
  long result = sys(timer_delete, timer);
  struct notifier **link = &notifiers;
  while (*link && (*link)->timer != (long)timer) link = &(*link)->next;
  struct notifier *notifier = *link;
  if (notifier) *link = notifier->next, retire(notifier);
  unlock(&notifiers_lock);
  return checked(result);
}

int timer_settime(timer_t timer, int flags, const struct itimerspec *value,
                  struct itimerspec *old) {
  return checked(sys(timer_settime, timer, flags, value, old));
}
int timer_gettime(timer_t timer, struct itimerspec *value) {
  return checked(sys(timer_gettime, timer, value));
}
int timer_getoverrun(timer_t timer) { return checked(sys(timer_getoverrun, timer)); }
