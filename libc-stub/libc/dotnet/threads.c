/* Threads, their storage, and futexes. */
#include "dotnet/runtime.h"
#include "arch/assembly.h"
#include "thread/thread.h"
#include <setjmp.h>
#include <string.h>

#define MONITOR "System.Threading.Monitor::"
object new_object(void) METHOD("instance void System.Object::.ctor()");
void enter(object) METHOD("void " MONITOR "Enter(object)");
void leave(object) METHOD("void " MONITOR "Exit(object)");
bool await(object, int milliseconds) METHOD("bool " MONITOR "Wait(object, int32)");
void wake_all(object) METHOD("void " MONITOR "PulseAll(object)");
bool give_way(void) METHOD("bool System.Threading.Thread::Yield()");
object current_thread(void)
    METHOD("class System.Threading.Thread System.Threading.Thread::get_CurrentThread()");
bool is_alive(object) METHOD("instance bool System.Threading.Thread::get_IsAlive()");
/* Without `try`, whose errors need the storage that this is for. */
void *allocate_or_throw(size_t)
    METHOD("native int System.Runtime.InteropServices.Marshal::AllocHGlobal(native int)");

size_t __tls_area_size(void) {
  return __dotnet_image.thread_size + __dotnet_image.thread_alignment;
}

char *__initialize_tls(char *area) {
  char *pointer = (char *)align_up((u64)area, __dotnet_image.thread_alignment);
  return memcpy(pointer, __dotnet_image.thread_template, __dotnet_image.thread_size);
}

static int new_id(void) {
  static int last;
  return ADD(&last, 1);
}

long __sys_gettid(void) { return __self.id; }
long __sys_sched_yield(void) { return give_way(), 0; }

/* Sleepers wait on one of a few monitors, chosen by their word's address, and are woken together.
 */
static object monitors[64];

static object monitor_of(const void *word) {
  object *slot = &monitors[(u64)word * 0x9e3779b97f4a7c15 >> 58];
  if (!LOAD(slot)) {
    object fresh = new_object();
    if (!REPLACE(slot, NULL, fresh)) __dotnet_release(fresh);
  }
  return *slot;
}

static void wake(object monitor) { enter(monitor), wake_all(monitor), leave(monitor); }

/* A thread that the runtime, and not `pthread_create`, has started. */
static struct guest {
  struct guest *next;
  object thread;
  char *pointer;
} *guests;

/* These two are apart, so that no use of the thread pointer moves before it is set. */
static NOINLINE void settle_guest(void) {
  __self.id = new_id();
  __self.next = __self.previous = &__self;
}

static NOINLINE void clear_up_after_guest(void) {
  if (__libc.run_key_destructors) __libc.run_key_destructors();
  if (__libc.release_thread_cache) __libc.release_thread_cache();
}

/* Called when such a thread first needs its storage. Nothing says when one ends, so the next to
 * come clears up after it, and takes its place. */
char *__dotnet_adopt_thread(void) {
  object monitor = monitor_of(&guests);
  enter(monitor);
  struct guest *guest = guests;
  while (guest && is_alive(guest->thread)) guest = guest->next;
  bool is_used = guest;
  if (is_used) {
    __dotnet_release(guest->thread);
  } else {
    guest = allocate_or_throw(sizeof *guest + __tls_area_size());
    guest->next = guests, guests = guest;
  }
  guest->thread = current_thread();
  leave(monitor);
  if (is_used) set_thread_pointer(guest->pointer), clear_up_after_guest();
  set_thread_pointer(guest->pointer = __initialize_tls((char *)(guest + 1)));
  settle_guest();
  return guest->pointer;
}

/* A thread that `pthread_create` has started. It ends by jumping back to where it began. */
static _Thread_local struct start {
  struct task task;
  char *pointer;
  int (*function)(void *), *id;
  void *argument, *mapping;
  size_t mapping_size;
  jmp_buf end;
} *own_start;

static NOINLINE void run_function(struct start *start) {
  own_start = start;
  if (!setjmp(start->end)) start->function(start->argument);
}

static void run_thread(struct task *task) {
  struct start *start = (struct start *)task;
  set_thread_pointer(start->pointer);
  run_function(start);
  if (start->mapping) {
    // Unmapping needs thread-local storage too, so the thread ends as a guest.
    set_thread_pointer(NULL);
    sys(munmap, start->mapping, start->mapping_size);
  } else {
    STORE(start->id, 0);
    wake(monitor_of(start->id));
  }
  free_unmanaged(start);
}

long __clone(UNUSED long flags, UNUSED void *stack, int *id, void *pointer, int (*function)(void *),
             void *argument) {
  // The runtime's compiler runs on the thread's stack too, and its frames may be larger.
  const struct thread *thread = (struct thread *)((char *)id - offsetof(struct thread, id));
  int stack_size = min_size(2 * thread->stack_size + (1 << 20), 1 << 30);
  struct start *start = allocate_unmanaged(sizeof *start);
  if (!start) return __outcome(-EAGAIN);
  *start = (struct start){{run_thread}, pointer, function, id, .argument = argument};
  int result = *id = new_id();
  __dotnet_start_thread(&start->task, stack_size, true);
  return result;
}

long __sys_set_tid_address(void) { return __self.id; }

/* A guest has nowhere to jump to, so it only stops. */
long __sys_exit(void) {
  if (own_start) longjmp(own_start->end, 1);
  STORE(&__self.id, 0);
  wake(monitor_of(&__self.id));
  for (int never = 0;;) futex_wait(&never, 0, NULL, 0);
}

void __unmap_and_exit(void *mapping, unsigned long size) {
  own_start->mapping = mapping, own_start->mapping_size = size;
  longjmp(own_start->end, 1);
}

static bool heeds_cancellation;
static _Thread_local bool is_at_cancellation_point;

void __allow_cancellation(void) { heeds_cancellation = true; }

void __interrupt_thread(UNUSED int id) {
  for (size_t i = 0; i < COUNT(monitors); i++)
    if (LOAD(&monitors[i])) wake(monitors[i]);
}

void __before_wait(void) {
  if (heeds_cancellation) pthread_testcancel(), is_at_cancellation_point = !__self.cancel_disabled;
}

long __after_wait(long result) {
  if (heeds_cancellation) is_at_cancellation_point = false;
  if (result == -EINTR) pthread_testcancel();
  return result;
}

/* Rounded up; 0 once the deadline has passed. */
static int milliseconds_until(int clock, const struct timespec *deadline) {
  enum { MOST_SECONDS = 1000000 };
  struct timespec now;
  __sys_clock_gettime(clock, &now);
  if (deadline->tv_sec < now.tv_sec) return 0;
  long nanoseconds = min_size(deadline->tv_sec - now.tv_sec, MOST_SECONDS) * 1000000000 +
                     deadline->tv_nsec - now.tv_nsec;
  return nanoseconds <= 0 ? 0 : (nanoseconds + 999999) / 1000000;
}

static long wait_on(const int *word, int expected, int clock, const struct timespec *deadline) {
  if (deadline && (u64)deadline->tv_nsec >= 1000000000) return -EINVAL;
  object monitor = monitor_of(word);
  enter(monitor);
  int milliseconds = deadline ? milliseconds_until(clock, deadline) : -1;
  long result = LOAD(word) != expected ? -EAGAIN : milliseconds ? 0 : -ETIMEDOUT;
  bool heeds = is_at_cancellation_point;
  if (!result && !(heeds && LOAD(&__self.cancel_requested))) await(monitor, milliseconds);
  leave(monitor);
  if (result) return result;
  return heeds && LOAD(&__self.cancel_requested)            ? -EINTR
         : deadline && !milliseconds_until(clock, deadline) ? -ETIMEDOUT
                                                            : 0;
}

long __sys_futex(const int *word, int operation, int value, const struct timespec *deadline) {
  switch (operation & ~(FUTEX_PRIVATE | FUTEX_REALTIME)) {
  case FUTEX_WAKE: return wake(monitor_of(word)), 0;
  case FUTEX_WAIT:
  case FUTEX_WAIT_BITSET:
    return wait_on(word, value, operation & FUTEX_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                   deadline);
  default: return -ENOSYS;
  }
}

long __sys_clock_nanosleep(int clock, int flags, const struct timespec *time) {
  if (time->tv_sec < 0 || (u64)time->tv_nsec >= 1000000000) return -EINVAL;
  struct timespec end = {0};
  if (!(flags & TIMER_ABSTIME)) __sys_clock_gettime(clock = CLOCK_MONOTONIC, &end);
  end.tv_nsec += time->tv_nsec;
  end.tv_sec += min_size(time->tv_sec, LONG_MAX / 2) + end.tv_nsec / 1000000000;
  end.tv_nsec %= 1000000000;
  long result;
  while (!(result = wait_on(&(int){0}, 0, clock, &end))) {
  }
  return result == -ETIMEDOUT ? 0 : result;
}

long __sys_nanosleep(const struct timespec *time) {
  return __sys_clock_nanosleep(CLOCK_MONOTONIC, 0, time);
}
