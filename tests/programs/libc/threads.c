/* POSIX and C11 threads: every kind of lock, keys, cancellation, and fork among threads. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>
#include "check.h"

/* On .NET only a wait for a lock or a time can be cancelled, and there are no other processes. */
#ifdef __dotnet__
enum { HAS_KERNEL = 0 };
#else
enum { HAS_KERNEL = 1 };
#endif
enum { THREADS = 4, ROUNDS = 300 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static pthread_key_t key;
static sem_t done;
static long turn, pair[2];
static _Atomic int initialized, serial, destroyed, cleaned;
static _Thread_local int own = 5;
static FILE *shared;

static void initialize(void) { initialized++; }
static void destroy(void *value) { destroyed++; }

static void *work(void *argument) {
  long number = (long)argument;
  pthread_once(&once, initialize);
  CHECK(initialized == 1 && own++ == 5 && !pthread_getspecific(key) &&
        !pthread_setspecific(key, &own));
  for (int round = 0; round < ROUNDS; round++) {
    pthread_rwlock_wrlock(&rwlock), pair[0]++, pair[1]++, pthread_rwlock_unlock(&rwlock);
    pthread_rwlock_rdlock(&rwlock), CHECK(pair[0] == pair[1]), pthread_rwlock_unlock(&rwlock);
    fprintf(shared, "%ld%ld%ld\n", number, number, number);
    if (round % 30) continue;
    pthread_mutex_lock(&mutex);
    while (turn % THREADS != number) pthread_cond_wait(&changed, &mutex);
    turn++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    serial += pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
  }
  return argument;
}

static void cooperation(void) {
  pthread_t threads[THREADS];
  void *result;
  shared = tmpfile();
  CHECK(!pthread_key_create(&key, destroy) && !pthread_barrier_init(&barrier, NULL, THREADS));
  for (long i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, work, (void *)i));
  for (long i = 0; i < THREADS; i++)
    CHECK(!pthread_join(threads[i], &result) && result == (void *)i);
  CHECK(pair[0] == THREADS * ROUNDS && serial == 10 && destroyed == THREADS && own == 5);
  rewind(shared);
  int lines = 0;
  for (char line[8]; fgets(line, sizeof line, shared); lines++)
    CHECK(strlen(line) == 4 && line[0] == line[2]);
  CHECK(lines == THREADS * ROUNDS);
}

static void unlock_mutex(void *unused) { cleaned += !pthread_mutex_unlock(&mutex); }

static void *block(void *stream) {
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(unlock_mutex, NULL);
  sem_post(&done);
  if (stream) getc(stream);
  for (;;) pthread_cond_wait(&changed, &mutex);
  pthread_cleanup_pop(0);
}

static void *spin(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  sem_post(&done);
  for (volatile int i = 0;; i = 1) {
  }
}

static void cancellation(void) {
  int ends[2];
  CHECK(!pipe(ends));
  FILE *silent = fdopen(ends[0], "r");
  for (int i = 0; i < 7; i++) {
    if (!HAS_KERNEL && (i % 2 || i == 6)) continue;
    pthread_t thread;
    void *result;
    CHECK(!pthread_create(&thread, NULL, i < 6 ? block : spin, i % 2 ? silent : NULL) &&
          !sem_wait(&done));
    // Both before the thread sleeps and after.
    if (i % 3) usleep(2000);
    CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result) && result == PTHREAD_CANCELED);
  }
  CHECK(cleaned == (HAS_KERNEL ? 6 : 3) && !fclose(silent));
}

static void errors_and_timeouts(void) {
  pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP,
                  recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  CHECK(pthread_mutex_unlock(&checked) == EPERM && !pthread_mutex_lock(&checked) &&
        pthread_mutex_lock(&checked) == EDEADLK);
  CHECK(!pthread_mutex_lock(&recursive) && !pthread_mutex_trylock(&recursive));
  CHECK(!pthread_mutex_unlock(&recursive) && !pthread_mutex_unlock(&recursive) &&
        pthread_mutex_unlock(&recursive) == EPERM);
  struct timespec past = {1, 0};
  CHECK(pthread_cond_timedwait(&changed, &checked, &past) == ETIMEDOUT &&
        !pthread_mutex_unlock(&checked));
  CHECK(sem_timedwait(&done, &past) && errno == ETIMEDOUT && sem_trywait(&done) && errno == EAGAIN);
  CHECK(!pthread_rwlock_rdlock(&rwlock) && pthread_rwlock_timedwrlock(&rwlock, &past) == ETIMEDOUT);
#ifndef __dotnet__
  char name[16];
  CHECK(!pthread_setname_np(pthread_self(), "named") &&
        !pthread_getname_np(pthread_self(), name, sizeof name) && !strcmp(name, "named"));
#endif
}

static int forks(void *unused) {
#ifdef __dotnet__
  return 7;
#else
  int status;
  pid_t child = fork();
  if (!child) free(malloc(100000)), _exit(fputc('x', shared) == 'x' ? 7 : 1);
  return waitpid(child, &status, 0) == child ? WEXITSTATUS(status) : -1;
#endif
}

static int detached(void *unused) { return sem_post(&done); }

static void *outlives_main(void *main_thread) {
  CHECK(!pthread_join((pthread_t)main_thread, NULL));
  puts("the last thread exits the process");
  return NULL;
}

int main(void) {
  sem_init(&done, 0, 0);
  cooperation();
  cancellation();
  errors_and_timeouts();

  thrd_t thread;
  int result;
  flockfile(shared);
  CHECK(thrd_create(&thread, forks, NULL) == thrd_success &&
        thrd_join(thread, &result) == thrd_success && result == 7);
  for (int i = 0; i < 20; i++)
    CHECK(!thrd_create(&thread, detached, NULL) && !thrd_detach(thread) && !sem_wait(&done));
  funlockfile(shared);

  pthread_create(&thread, NULL, outlives_main, (void *)pthread_self());
  pthread_exit(NULL);
}
