/* What the parts of the thread library share. */
#pragma once
#include "internal.h"
#include <pthread.h>

/* How to wait on a futex: a combination of these. */
enum { SHARED = 1, CANCELLABLE = 2, MONOTONIC = 4 };

/* Sleeps while `*word` is `expected`, until woken or until the absolute `deadline`, if any. Returns
 * 0, ETIMEDOUT, EINTR or EINVAL. Waking may be spurious. */
static inline int futex_wait(const void *word, int expected, const struct timespec *deadline,
                             int how) {
  int operation = FUTEX_WAIT_BITSET | (how & SHARED ? 0 : FUTEX_PRIVATE) |
                  (how & MONOTONIC ? 0 : FUTEX_REALTIME);
  if (deadline && deadline->tv_sec < 0) return ETIMEDOUT;
  long result = how & CANCELLABLE ? sys_wait(futex, word, operation, expected, deadline, NULL, -1)
                                  : sys(futex, word, operation, expected, deadline, NULL, -1);
  return result == -EAGAIN ? 0 : -result;
}

static inline void futex_wake(const void *word, int count, int how) {
  sys(futex, word, FUTEX_WAKE | (how & SHARED ? 0 : FUTEX_PRIVATE), count);
}

ALWAYS_INLINE struct thread *thread_of(pthread_t id) { return (struct thread *)id; }

#define LOAD(word) __atomic_load_n(word, __ATOMIC_SEQ_CST)
#define STORE(word, value) __atomic_store_n(word, value, __ATOMIC_SEQ_CST)
#define ADD(word, value) __atomic_add_fetch(word, value, __ATOMIC_SEQ_CST)
#define SWAP(word, value) __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST)
#define REPLACE(word, expected, value) __sync_bool_compare_and_swap(word, expected, value)

/* Defines the getter and the setter of an attribute whose values are 0 to `highest`. */
#define CHOICE_ATTRIBUTE(object, name, field, highest)                                             \
  int object##_get##name(const object##_t *attributes, int *value) {                               \
    return *value = attributes->field, 0;                                                          \
  }                                                                                                \
  int object##_set##name(object##_t *attributes, int value) {                                      \
    return (unsigned)value > highest ? EINVAL : (attributes->field = value, 0);                    \
  }

/* Defines `init` and `destroy` for an attribute object whose defaults are zero. */
#define ZERO_DEFAULTS(object)                                                                      \
  int object##_init(object##_t *attributes) { return *attributes = (object##_t){0}, 0; }           \
  int object##_destroy(UNUSED object##_t *attributes) { return 0; }

/* Makes `sys_wait` heed requests to cancel, and wakes a thread that has one. */
void __allow_cancellation(void), __interrupt_thread(int id);
