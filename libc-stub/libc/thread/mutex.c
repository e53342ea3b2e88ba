/* Mutexes, condition variables and one-time initialisation. */
#include "thread/thread.h"

/* A mutex's `__type` is its kind and this flag. Its `__lock` is a lock as in internal.h. */
enum { KIND_MASK = 3, PROCESS_SHARED = 128 };

static int sharing(const pthread_mutex_t *mutex) {
  return mutex->__type & PROCESS_SHARED ? SHARED : 0;
}

static bool tracks_owner(const pthread_mutex_t *mutex) {
  int kind = mutex->__type & KIND_MASK;
  return kind == PTHREAD_MUTEX_RECURSIVE || kind == PTHREAD_MUTEX_ERRORCHECK;
}

ALWAYS_INLINE bool try_mutex(pthread_mutex_t *mutex) {
  if (__libc.threaded || mutex->__type & PROCESS_SHARED) return try_lock(&mutex->__lock);
  return !mutex->__lock && (mutex->__lock = 1);
}

static NOINLINE int acquire(pthread_mutex_t *mutex, const struct timespec *deadline, bool waits) {
  if (tracks_owner(mutex) && __atomic_load_n(&mutex->__owner, __ATOMIC_RELAXED) == __self.id) {
    if ((mutex->__type & KIND_MASK) == PTHREAD_MUTEX_ERRORCHECK) return waits ? EDEADLK : EBUSY;
    return mutex->__depth == UINT_MAX ? EAGAIN : (mutex->__depth++, 0);
  }
  bool held = try_mutex(mutex);
  if (!held && !waits) return EBUSY;
  for (int spins = 0; !held && spins < 100; spins++)
    held = !__atomic_load_n(&mutex->__lock, __ATOMIC_RELAXED) && try_lock(&mutex->__lock);
  while (!held && SWAP(&mutex->__lock, 2)) {
    int error = futex_wait(&mutex->__lock, 2, deadline, sharing(mutex));
    if (error && error != EINTR) return error;
  }
  __atomic_store_n(&mutex->__owner, __self.id, __ATOMIC_RELAXED);
  return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
  return !mutex->__type && try_mutex(mutex) ? 0 : acquire(mutex, NULL, true);
}
int pthread_mutex_trylock(pthread_mutex_t *mutex) { return acquire(mutex, NULL, false); }
int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
  return acquire(mutex, deadline, true);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (tracks_owner(mutex)) {
    if (mutex->__owner != __self.id) return EPERM;
    if (mutex->__depth) return mutex->__depth--, 0;
    __atomic_store_n(&mutex->__owner, 0, __ATOMIC_RELAXED);
  }
  int how = sharing(mutex);
  if (!__libc.threaded && !how)
    mutex->__lock = 0;
  else if (__atomic_exchange_n(&mutex->__lock, 0, __ATOMIC_RELEASE) == 2)
    futex_wake(&mutex->__lock, 1, how);
  return 0;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  *mutex = (pthread_mutex_t){
      .__type = attributes ? attributes->__type | (attributes->__shared ? PROCESS_SHARED : 0) : 0};
  return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) { return mutex->__lock ? EBUSY : 0; }

ZERO_DEFAULTS(pthread_mutexattr)
CHOICE_ATTRIBUTE(pthread_mutexattr, type, __type, PTHREAD_MUTEX_ADAPTIVE_NP)
CHOICE_ATTRIBUTE(pthread_mutexattr, pshared, __shared, PTHREAD_PROCESS_SHARED)

/* A waiter sleeps until the sequence number moves on from what it was under the mutex. `__clock`
 * holds the flags for `futex_wait`. `__waiters` lets a signal skip the system call, and lets
 * `destroy` wait for threads that were woken but have not yet left. */
enum { DESTROYING = 1 << 30 };

struct waiter {
  pthread_cond_t *condition;
  pthread_mutex_t *mutex;
};

static void stop_waiting(void *argument) {
  struct waiter *waiter = argument;
  int *waiters = &waiter->condition->__waiters, how = waiter->condition->__clock;
  if (ADD(waiters, -1) == DESTROYING) futex_wake(waiters, 1, how);
  pthread_mutex_lock(waiter->mutex);
}

static int wait_for_signal(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline, int how) {
  if (deadline && (u64)deadline->tv_nsec >= 1000000000) return EINVAL;
  if (tracks_owner(mutex) && mutex->__owner != __self.id) return EPERM;
  ADD(&condition->__waiters, 1);
  unsigned sequence = LOAD(&condition->__sequence);
  pthread_mutex_unlock(mutex);
  struct __cleanup cleanup;
  __cleanup_push(&cleanup, stop_waiting, &(struct waiter){condition, mutex});
  int error;
  do error = futex_wait(&condition->__sequence, sequence, deadline, how | CANCELLABLE);
  while (error == EINTR);
  __cleanup_pop(&cleanup, true);
  return error;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  return wait_for_signal(condition, mutex, NULL, condition->__clock);
}
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
  return wait_for_signal(condition, mutex, deadline, condition->__clock);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, int clock,
                           const struct timespec *deadline) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) return EINVAL;
  return wait_for_signal(condition, mutex, deadline,
                         (condition->__clock & SHARED) |
                             (clock == CLOCK_MONOTONIC ? MONOTONIC : 0));
}

static int wake(pthread_cond_t *condition, int count) {
  int how = condition->__clock;
  if (LOAD(&condition->__waiters))
    ADD(&condition->__sequence, 1), futex_wake(&condition->__sequence, count, how);
  return 0;
}

int pthread_cond_signal(pthread_cond_t *condition) { return wake(condition, 1); }
int pthread_cond_broadcast(pthread_cond_t *condition) { return wake(condition, INT_MAX); }

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
  *condition = (pthread_cond_t){0};
  if (attributes)
    condition->__clock = (attributes->__clock == CLOCK_MONOTONIC ? MONOTONIC : 0) |
                         (attributes->__shared ? SHARED : 0);
  return 0;
}

int pthread_cond_destroy(pthread_cond_t *condition) {
  for (int waiters = ADD(&condition->__waiters, DESTROYING); waiters != DESTROYING;
       waiters = LOAD(&condition->__waiters))
    futex_wait(&condition->__waiters, waiters, NULL, condition->__clock);
  condition->__waiters = 0;
  return 0;
}

ZERO_DEFAULTS(pthread_condattr)
CHOICE_ATTRIBUTE(pthread_condattr, clock, __clock, CLOCK_MONOTONIC)
CHOICE_ATTRIBUTE(pthread_condattr, pshared, __shared, PTHREAD_PROCESS_SHARED)

enum { NOT_RUN, RUNNING, RUNNING_WITH_WAITERS, DONE };

static void finish_once(pthread_once_t *once, int state) {
  if (SWAP(once, state) == RUNNING_WITH_WAITERS) futex_wake(once, INT_MAX, 0);
}

static void abandon_once(void *once) { finish_once(once, NOT_RUN); }

int pthread_once(pthread_once_t *once, void (*initialize)(void)) {
  for (int state; (state = __atomic_load_n(once, __ATOMIC_ACQUIRE)) != DONE;) {
    if (state != NOT_RUN) {
      REPLACE(once, RUNNING, RUNNING_WITH_WAITERS);
      futex_wait(once, RUNNING_WITH_WAITERS, NULL, 0);
    } else if (REPLACE(once, NOT_RUN, RUNNING)) {
      pthread_cleanup_push(abandon_once, once);
      initialize();
      pthread_cleanup_pop(false);
      finish_once(once, DONE);
    }
  }
  return 0;
}
