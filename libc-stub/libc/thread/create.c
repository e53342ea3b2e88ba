/* The life of a thread.
 *
 * One mapping holds a thread's guard, stack and thread-local storage, its `struct thread` included.
 * Whoever joins it unmaps that; a detached thread does so itself. */
#include "thread/thread.h"
#include "arch/assembly.h"
#include "signal/signal.h"
#include "stdio/stream.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The running threads form a ring through `next` and `previous`. */
static int ring_lock;

static void at_fork(enum fork_stage stage) {
  if (stage == IN_CHILD) __self.next = __self.previous = &__self;
  if (stage == BEFORE_FORK)
    lock(&ring_lock);
  else
    unlock(&ring_lock);
}

static struct {
  long number, a, b, c;
  int pending;
} broadcast;

static void repeat_broadcast(UNUSED int signal) {
  if (!LOAD(&broadcast.pending)) return;
  // Threads with different credentials would be a security hole.
  if (raw_syscall(broadcast.a, broadcast.b, broadcast.c, 0, 0, 0, broadcast.number))
    __fatal("a thread could not change its credentials\n");
  STORE(&broadcast.pending, 0);
  futex_wake(&broadcast.pending, 1, 0);
}

static long syscall_in_all_threads(long number, long a, long b, long c) {
  // The child of `vfork` shares the ring but is alone in its process.
  if (sys(gettid) != __self.id) return raw_syscall(a, b, c, 0, 0, 0, number);
  __set_signal_action(
      SIGNAL_BROADCAST,
      &(struct sigaction){.sa_handler = repeat_broadcast, .sa_flags = SA_RESTART | SA_ONSTACK},
      NULL);
  lock(&ring_lock);
  long result = raw_syscall(a, b, c, 0, 0, 0, number);
  broadcast.number = number, broadcast.a = a, broadcast.b = b, broadcast.c = c;
  for (struct thread *other = __self.next; !result && other != &__self; other = other->next) {
    STORE(&broadcast.pending, 1);
    if (!sys(tgkill, sys(getpid), other->id, SIGNAL_BROADCAST))
      while (LOAD(&broadcast.pending)) futex_wait(&broadcast.pending, 1, NULL, 0);
  }
  unlock(&ring_lock);
  return result;
}

static void become_threaded(void) {
  __self.next = __self.previous = &__self;
  __libc.threads_at_fork = at_fork;
  __libc.syscall_in_all_threads = syscall_in_all_threads;
  __allow_cancellation();
  __libc.threaded = true;
}

/* As large as the main thread's may grow. */
static size_t default_stack_size(void) {
  struct rlimit limit;
  return sys(prlimit64, 0, RLIMIT_STACK, NULL, &limit) || limit.rlim_cur > 1UL << 32
             ? 8 << 20
             : max_size(limit.rlim_cur, PTHREAD_STACK_MIN);
}

static int run_thread(void *unused) {
  (void)unused;
  __restore_signals(__self.initial_signal_mask);
  pthread_exit(__self.function(__self.argument));
}

/* Maps a new thread's memory and returns its thread pointer, or null. */
static char *map_thread(const pthread_attr_t *attributes, struct thread **result) {
  size_t page = __libc.page_size,
         guard = attributes->__stack || !HAS_PAGES ? 0 : align_up(attributes->__guard_size, page);
  size_t stack_size = attributes->__stack_size ? attributes->__stack_size : default_stack_size();
  size_t below_tls = attributes->__stack ? 0 : guard + align_up(stack_size, page);
  size_t size = align_up(below_tls + __tls_area_size(), page);
  if (stack_size > PTRDIFF_MAX / 2 || guard > PTRDIFF_MAX / 2) return NULL;
  char *mapping =
      (char *)sys(mmap, NULL, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE | MAP_MAYBE_DIRTY, -1);
  if (is_error((long)mapping)) return NULL;
  if (HAS_PAGES && guard && sys(mprotect, mapping, guard, PROT_NONE))
    return sys(munmap, mapping, size), NULL;

  char *pointer = __initialize_tls(mapping + below_tls);
  struct thread *thread = *result =
      (struct thread *)(pointer + ((char *)&__self - thread_pointer()));
  thread->mapping = mapping, thread->mapping_size = size, thread->guard_size = guard;
  thread->stack = attributes->__stack ? attributes->__stack : mapping + guard;
  thread->stack_size = attributes->__stack ? stack_size : below_tls - guard;
  return pointer;
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
  pthread_attr_t defaults;
  if (!attributes) pthread_attr_init(&defaults), attributes = &defaults;
  if (!__libc.threaded) become_threaded();
  struct thread *thread;
  char *pointer = map_thread(attributes, &thread);
  if (!pointer) return EAGAIN;
  thread->function = function;
  thread->argument = argument;
  thread->state = attributes->__detached ? DETACHED : JOINABLE;
  *id = (pthread_t)thread;

  long flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
               CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  lock(&ring_lock);
  u64 mask = __block_signals();
  thread->initial_signal_mask = mask & ~(3UL << (SIGNAL_CANCEL - 1));
  long result = __clone(flags, (void *)((u64)(thread->stack + thread->stack_size) & -16UL),
                        &thread->id, pointer, run_thread, NULL);
  if (result > 0) {
    thread->next = __self.next, thread->previous = &__self;
    __self.next = __self.next->previous = thread;
  }
  __restore_signals(mask);
  unlock(&ring_lock);
  if (result > 0) return 0;
  sys(munmap, thread->mapping, thread->mapping_size);
  return EAGAIN;
}

/* A thread that is cancelled inside stdio must not keep its stream locked. */
static void release_streams(void) {
  lock(&__streams_lock);
  for (FILE *stream = __streams; stream; stream = stream->next)
    while (stream->lock_owner == &__self) __unlock_stream(stream);
  unlock(&__streams_lock);
}

NORETURN void pthread_exit(void *result) {
  __self.result = result;
  __self.cancel_disabled = true;
  while (__self.cleanups) __cleanup_pop(__self.cleanups, true);
  if (__self.cancel_requested) release_streams();
  if (__libc.run_key_destructors) __libc.run_key_destructors();

  lock(&ring_lock);
  if (!__libc.threaded || __self.next == &__self) {
    unlock(&ring_lock);
    exit(0);
  }
  __block_signals();
  __self.next->previous = __self.previous;
  __self.previous->next = __self.next;
  unlock(&ring_lock);
  if (__libc.release_thread_cache) __libc.release_thread_cache();
  if (SWAP(&__self.state, ENDED) == DETACHED && __self.mapping) {
    sys(set_tid_address, NULL);
    __unmap_and_exit(__self.mapping, __self.mapping_size);
  }
  for (;;) sys(exit, 0);
}

static int join_thread(struct thread *thread, void **result, const struct timespec *deadline,
                       int how) {
  if (thread == &__self) return EDEADLK;
  if (LOAD(&thread->state) == DETACHED) return EINVAL;
  for (int id; (id = LOAD(&thread->id));) {
    int error = futex_wait(&thread->id, id, deadline, how | SHARED);
    if (error && error != EINTR) return error;
  }
  if (result) *result = thread->result;
  if (thread->mapping) sys(munmap, thread->mapping, thread->mapping_size);
  return 0;
}

int pthread_join(pthread_t id, void **result) {
  return join_thread(thread_of(id), result, NULL, CANCELLABLE);
}
int pthread_timedjoin_np(pthread_t id, void **result, const struct timespec *deadline) {
  return join_thread(thread_of(id), result, deadline, CANCELLABLE);
}
int pthread_tryjoin_np(pthread_t id, void **result) {
  return LOAD(&thread_of(id)->id) ? EBUSY : pthread_join(id, result);
}

int pthread_detach(pthread_t id) {
  struct thread *thread = thread_of(id);
  return REPLACE(&thread->state, JOINABLE, DETACHED) ? 0 : join_thread(thread, NULL, NULL, 0);
}

int pthread_attr_init(pthread_attr_t *attributes) {
  return *attributes = (pthread_attr_t){.__guard_size = __libc.page_size}, 0;
}
int pthread_attr_destroy(UNUSED pthread_attr_t *attributes) { return 0; }
CHOICE_ATTRIBUTE(pthread_attr, detachstate, __detached, PTHREAD_CREATE_DETACHED)
int pthread_attr_getguardsize(const pthread_attr_t *attributes, size_t *size) {
  return *size = attributes->__guard_size, 0;
}
int pthread_attr_setguardsize(pthread_attr_t *attributes, size_t size) {
  return attributes->__guard_size = size, 0;
}
int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
  return *size = attributes->__stack_size ? attributes->__stack_size : default_stack_size(), 0;
}
int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
  return size < PTHREAD_STACK_MIN ? EINVAL : (attributes->__stack_size = size, 0);
}
int pthread_attr_getstack(const pthread_attr_t *attributes, void **stack, size_t *size) {
  return *stack = attributes->__stack, *size = attributes->__stack_size, 0;
}
int pthread_attr_setstack(pthread_attr_t *attributes, void *stack, size_t size) {
  return pthread_attr_setstacksize(attributes, size) ? EINVAL : (attributes->__stack = stack, 0);
}
int pthread_attr_getscope(UNUSED const pthread_attr_t *attributes, int *scope) {
  return *scope = PTHREAD_SCOPE_SYSTEM, 0;
}
int pthread_attr_setscope(UNUSED pthread_attr_t *attributes, int scope) {
  return scope == PTHREAD_SCOPE_SYSTEM ? 0 : scope == PTHREAD_SCOPE_PROCESS ? ENOTSUP : EINVAL;
}

int pthread_getattr_np(pthread_t id, pthread_attr_t *attributes) {
  const struct thread *thread = thread_of(id);
  *attributes = (pthread_attr_t){
      thread->stack_size, thread->guard_size, thread->stack, thread->state == DETACHED, {0}};
  if (!HAS_PAGES) return ENOTSUP; // The runtime keeps the place of a stack to itself.
  if (!thread->mapping) {
    // The main stack ends just after the strings that the kernel put there, the file name last.
    enum { AT_EXECFN = 31 };
    const char *last = (const char *)__getauxval(AT_EXECFN);
    attributes->__stack_size = default_stack_size() & -__libc.page_size;
    attributes->__stack =
        (char *)align_up((u64)last + strlen(last), __libc.page_size) - attributes->__stack_size;
  }
  return 0;
}
