/* Read-write locks, barriers and spin locks. All use shared futexes, so they work between processes
 * whatever their attributes say. */
#include "thread/thread.h"

/* `__holders` counts readers or is WRITER, and has SLEEPERS set if anyone may be waiting. Readers
 * pass waiting writers, since POSIX lets a thread take its read lock again. */
enum { SLEEPERS = 1 << 30, WRITER = SLEEPERS - 1 };

static int acquire(pthread_rwlock_t *rwlock, bool writes, bool waits,
                   const struct timespec *deadline) {
  for (;;) {
    int state = LOAD(&rwlock->__holders), holders = state & ~SLEEPERS;
    if (!writes && holders == WRITER - 1) return EAGAIN;
    if (writes ? holders == 0 : holders != WRITER) {
      if (!REPLACE(&rwlock->__holders, state, state + (writes ? WRITER : 1))) continue;
      if (writes) STORE(&rwlock->__writer, __self.id);
      return 0;
    }
    if (!waits) return EBUSY;
    if (LOAD(&rwlock->__writer) == __self.id) return EDEADLK;
    if (!REPLACE(&rwlock->__holders, state, state | SLEEPERS)) continue;
    int error = futex_wait(&rwlock->__holders, state | SLEEPERS, deadline, SHARED);
    if (error && error != EINTR) return error;
  }
}

int pthread_rwlock_unlock(pthread_rwlock_t *rwlock) {
  int state, next;
  do {
    state = LOAD(&rwlock->__holders);
    int holders = state & ~SLEEPERS;
    if (holders == WRITER) STORE(&rwlock->__writer, 0);
    next = holders == WRITER || holders <= 1 ? 0 : state - 1;
  } while (!REPLACE(&rwlock->__holders, state, next));
  if (!next && state & SLEEPERS) futex_wake(&rwlock->__holders, INT_MAX, SHARED);
  return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *rwlock) { return acquire(rwlock, false, true, NULL); }
int pthread_rwlock_wrlock(pthread_rwlock_t *rwlock) { return acquire(rwlock, true, true, NULL); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *rwlock) {
  return acquire(rwlock, false, false, NULL);
}
int pthread_rwlock_trywrlock(pthread_rwlock_t *rwlock) {
  return acquire(rwlock, true, false, NULL);
}
int pthread_rwlock_timedrdlock(pthread_rwlock_t *rwlock, const struct timespec *deadline) {
  return acquire(rwlock, false, true, deadline);
}
int pthread_rwlock_timedwrlock(pthread_rwlock_t *rwlock, const struct timespec *deadline) {
  return acquire(rwlock, true, true, deadline);
}
int pthread_rwlock_init(pthread_rwlock_t *rwlock, UNUSED const pthread_rwlockattr_t *attributes) {
  return *rwlock = (pthread_rwlock_t){0}, 0;
}
int pthread_rwlock_destroy(UNUSED pthread_rwlock_t *rwlock) { return 0; }
ZERO_DEFAULTS(pthread_rwlockattr)
CHOICE_ATTRIBUTE(pthread_rwlockattr, pshared, __shared, PTHREAD_PROCESS_SHARED)

int pthread_barrier_init(pthread_barrier_t *barrier, UNUSED const pthread_barrierattr_t *attributes,
                         unsigned count) {
  *barrier = (pthread_barrier_t){.__count = count};
  return count ? 0 : EINVAL;
}

/* Each arrival takes a ticket, which says in which round it may pass. */
int pthread_barrier_wait(pthread_barrier_t *barrier) {
  ADD(&barrier->__inside, 1);
  u64 ticket = ADD(&barrier->__arrivals, 1) - 1;
  bool completes = (ticket + 1) % barrier->__count == 0;
  if (completes) ADD(&barrier->__round, 1), futex_wake(&barrier->__round, INT_MAX, SHARED);
  for (unsigned round; !completes && (int)((round = LOAD(&barrier->__round)) -
                                           (unsigned)(ticket / barrier->__count)) <= 0;)
    futex_wait(&barrier->__round, round, NULL, SHARED);
  ADD(&barrier->__inside, -1);
  return completes ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

/* Waits for threads that have been released but have yet to leave. */
int pthread_barrier_destroy(pthread_barrier_t *barrier) {
  while (LOAD(&barrier->__inside)) sys(sched_yield);
  return 0;
}

ZERO_DEFAULTS(pthread_barrierattr)
CHOICE_ATTRIBUTE(pthread_barrierattr, pshared, __shared, PTHREAD_PROCESS_SHARED)

int pthread_spin_init(pthread_spinlock_t *word, UNUSED int shared) { return *word = 0; }
int pthread_spin_destroy(UNUSED pthread_spinlock_t *word) { return 0; }
int pthread_spin_trylock(pthread_spinlock_t *word) {
  return __atomic_exchange_n(word, 1, __ATOMIC_ACQUIRE) ? EBUSY : 0;
}
int pthread_spin_unlock(pthread_spinlock_t *word) {
  return __atomic_store_n(word, 0, __ATOMIC_RELEASE), 0;
}

int pthread_spin_lock(pthread_spinlock_t *word) {
  while (*word || pthread_spin_trylock(word)) {
  }
  return 0;
}
