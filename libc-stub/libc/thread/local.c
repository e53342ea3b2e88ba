/* What belongs to one thread: its identity, clean-up handlers, keys, name and scheduling. */
#include "thread/thread.h"
#include <fcntl.h>
#include <signal.h>
#include <string.h>

pthread_t pthread_self(void) { return (pthread_t)&__self; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

void __cleanup_push(struct __cleanup *cleanup, void (*function)(void *), void *argument) {
  *cleanup = (struct __cleanup){function, argument, __self.cleanups};
  __self.cleanups = cleanup;
}

void __cleanup_pop(struct __cleanup *cleanup, int run) {
  __self.cleanups = cleanup->__next;
  if (run) cleanup->__function(cleanup->__argument);
}

/* A key's generation is odd while it is in use. A value counts only in the generation in which it
 * was set, so deleting a key need not visit the threads. */
static struct {
  u64 generation;
  void (*destructor)(void *);
} keys[PTHREAD_KEYS_MAX];
static _Thread_local struct slot {
  u64 generation;
  void *value;
} slots[PTHREAD_KEYS_MAX];

void *pthread_getspecific(pthread_key_t key) {
  return key < PTHREAD_KEYS_MAX && slots[key].generation == keys[key].generation ? slots[key].value
                                                                                 : NULL;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
  if (key >= PTHREAD_KEYS_MAX || keys[key].generation % 2 == 0) return EINVAL;
  slots[key] = (struct slot){keys[key].generation, (void *)value};
  return 0;
}

static void run_key_destructors(void) {
  bool any = true;
  for (int round = 0; any && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
    any = false;
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
      void *value = pthread_getspecific(key);
      slots[key].value = NULL;
      if (value && keys[key].destructor) keys[key].destructor(value), any = true;
    }
  }
}

int pthread_key_create(pthread_key_t *result, void (*destructor)(void *)) {
  __libc.run_key_destructors = run_key_destructors;
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
    u64 generation = LOAD(&keys[key].generation);
    if (generation % 2 || !REPLACE(&keys[key].generation, generation, generation + 1)) continue;
    keys[key].destructor = destructor;
    return *result = key, 0;
  }
  return EAGAIN;
}

int pthread_key_delete(pthread_key_t key) {
  if (key >= PTHREAD_KEYS_MAX || keys[key].generation % 2 == 0) return EINVAL;
  ADD(&keys[key].generation, 1);
  return 0;
}

int pthread_kill(pthread_t id, int signal) {
  int target = LOAD(&thread_of(id)->id);
  if (signal == SIGNAL_CANCEL || signal == SIGNAL_BROADCAST) return EINVAL;
  return target ? -sys(tgkill, sys(getpid), target, signal) : 0;
}

enum { NAME_SIZE = 16 };

/* Reads or writes the kernel's file for the thread's name. */
static long transfer_name(pthread_t id, long number, const char *name, size_t size) {
  char path[48] = "/proc/self/task/", digits[12] = {0};
  strcat(strcat(path, __format_decimal(digits + 11, thread_of(id)->id)), "/comm");
  long fd = sys(openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
  if (fd < 0) return fd;
  long result = raw_syscall(fd, (long)name, size, 0, 0, 0, number);
  sys(close, fd);
  return result;
}

int pthread_setname_np(pthread_t id, const char *name) {
  enum { PR_SET_NAME = 15 };
  if (strlen(name) >= NAME_SIZE) return ERANGE;
  long result = thread_of(id) == &__self ? sys(prctl, PR_SET_NAME, name)
                                         : transfer_name(id, SYS_write, name, strlen(name));
  return result < 0 ? -result : 0;
}

int pthread_getname_np(pthread_t id, char *name, size_t size) {
  if (size < NAME_SIZE) return ERANGE;
  long length = transfer_name(id, SYS_read, name, NAME_SIZE);
  if (length > 0) name[length - 1] = 0;
  return length < 0 ? -length : 0;
}

int pthread_getcpuclockid(pthread_t id, int *clock) {
  *clock = ~(unsigned)thread_of(id)->id << 3 | 6; // The kernel's encoding of a thread's clock.
  return 0;
}

int pthread_getschedparam(pthread_t id, int *policy, struct sched_param *parameters) {
  *policy = sys(sched_getscheduler, thread_of(id)->id);
  return -sys(sched_getparam, thread_of(id)->id, parameters);
}

int pthread_setschedparam(pthread_t id, int policy, const struct sched_param *parameters) {
  return -sys(sched_setscheduler, thread_of(id)->id, policy, parameters);
}
int pthread_setaffinity_np(pthread_t id, size_t size, const cpu_set_t *set) {
  return -sys(sched_setaffinity, thread_of(id)->id, size, set);
}

int pthread_getaffinity_np(pthread_t id, size_t size, cpu_set_t *set) {
  long result = sys(sched_getaffinity, thread_of(id)->id, size, memset(set, 0, size));
  return result < 0 ? -result : 0;
}
