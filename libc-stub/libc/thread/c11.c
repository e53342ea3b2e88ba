/* ISO C's threads, over POSIX's. */
#include "thread/thread.h"
#include <stdlib.h>
#include <threads.h>

static int outcome(int error) {
  return !error               ? thrd_success
         : error == EBUSY     ? thrd_busy
         : error == ETIMEDOUT ? thrd_timedout
         : error == ENOMEM    ? thrd_nomem
                              : thrd_error;
}

struct start {
  thrd_start_t function;
  void *argument;
};

static void *run(void *boxed) {
  struct start start = *(struct start *)boxed;
  free(boxed);
  return (void *)(long)start.function(start.argument);
}

int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
  struct start *start = malloc(sizeof *start);
  if (!start) return thrd_nomem;
  *start = (struct start){function, argument};
  int error = pthread_create(thread, NULL, run, start);
  if (error) free(start);
  return outcome(error);
}

int thrd_join(thrd_t thread, int *result) {
  void *value;
  int error = pthread_join(thread, &value);
  if (!error && result) *result = (long)value;
  return outcome(error);
}

int thrd_sleep(const struct timespec *time, struct timespec *left) {
  long result = sys_wait(nanosleep, time, left);
  return !result ? 0 : result == -EINTR ? -1 : -2;
}

int thrd_detach(thrd_t thread) { return outcome(pthread_detach(thread)); }
thrd_t thrd_current(void) { return pthread_self(); }
int thrd_equal(thrd_t a, thrd_t b) { return a == b; }
void thrd_exit(int result) { pthread_exit((void *)(long)result); }
void thrd_yield(void) { sys(sched_yield); }
void call_once(once_flag *flag, void (*function)(void)) { pthread_once(flag, function); }

int mtx_init(mtx_t *mutex, int type) {
  return outcome(pthread_mutex_init(
      mutex, &(pthread_mutexattr_t){.__type = type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE
                                                                   : PTHREAD_MUTEX_NORMAL}));
}
int mtx_lock(mtx_t *mutex) { return outcome(pthread_mutex_lock(mutex)); }
int mtx_trylock(mtx_t *mutex) { return outcome(pthread_mutex_trylock(mutex)); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline) {
  return outcome(pthread_mutex_timedlock(mutex, deadline));
}
int mtx_unlock(mtx_t *mutex) { return outcome(pthread_mutex_unlock(mutex)); }
void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy(mutex); }

int cnd_init(cnd_t *condition) { return outcome(pthread_cond_init(condition, NULL)); }
int cnd_signal(cnd_t *condition) { return outcome(pthread_cond_signal(condition)); }
int cnd_broadcast(cnd_t *condition) { return outcome(pthread_cond_broadcast(condition)); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) {
  return outcome(pthread_cond_wait(condition, mutex));
}
int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline) {
  return outcome(pthread_cond_timedwait(condition, mutex, deadline));
}
void cnd_destroy(cnd_t *condition) { pthread_cond_destroy(condition); }

int tss_create(tss_t *key, tss_dtor_t destructor) {
  return outcome(pthread_key_create(key, destructor));
}
int tss_set(tss_t key, void *value) { return outcome(pthread_setspecific(key, value)); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
