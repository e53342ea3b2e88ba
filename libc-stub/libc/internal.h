/* What every part of the library shares: system calls, locks and the process's state.
 *
 * Two rules keep programs small and correct. A subsystem that others must notify (at exit, at fork)
 * installs a hook in `__libc` when first used, so it is linked only if used. And ISO C's functions
 * never call POSIX's by name, since a strictly conforming program may define its own `read` or
 * `write`: they use `sys` and names that begin with two underscores. */
#pragma once
#include "wide-int.h"
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/syscall.h>

#if defined __x86_64__
#include "arch/x86_64/arch.h"
#elif defined __aarch64__
#include "arch/aarch64/arch.h"
#elif defined __riscv
#include "arch/riscv64/arch.h"
#elif defined __dotnet__
#include "arch/dotnet/arch.h"
#endif

/* .NET has no pages to protect, drop or move, and clearing memory there takes time. A mapping with
 * MAP_MAYBE_DIRTY is one whose user does not count on zeros unless HAS_PAGES. */
#ifdef __dotnet__
enum { HAS_PAGES = false, MAP_MAYBE_DIRTY = 0x4000000 };
#else
enum { HAS_PAGES = true, MAP_MAYBE_DIRTY = 0 };
#endif

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define NOINLINE __attribute__((__noinline__))
#define NORETURN __attribute__((__noreturn__))
#define UNUSED __attribute__((__unused__))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ALIAS(name, original) extern __typeof__(original) name __attribute__((__alias__(#original)))

ALWAYS_INLINE size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
ALWAYS_INLINE size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
ALWAYS_INLINE size_t align_up(size_t n, size_t alignment) {
  return (n + alignment - 1) & -alignment;
}

ALWAYS_INLINE bool is_digit(int c) { return (unsigned)c - '0' < 10; }
ALWAYS_INLINE bool is_space(int c) { return c == ' ' || (unsigned)c - '\t' < 5; }
ALWAYS_INLINE int to_lower(int c) { return (unsigned)c - 'A' < 26 ? c | 32 : c; }
ALWAYS_INLINE int to_upper(int c) { return (unsigned)c - 'a' < 26 ? c & ~32 : c; }

/* The value of a digit in any base up to 36; 36 for what is no digit. */
ALWAYS_INLINE unsigned digit_value(int c) {
  return is_digit(c) ? c - '0' : (unsigned)(c | 32) - 'a' < 26 ? (c | 32) - 'a' + 10 : 36;
}

extern _Thread_local int __errno;
#undef errno
#define errno __errno

/* Sets errno and returns -1. */
ALWAYS_INLINE int fail(int error) {
  errno = error;
  return -1;
}

ALWAYS_INLINE void *fail_null(int error) {
  errno = error;
  return NULL;
}

enum fork_stage { BEFORE_FORK, IN_PARENT, IN_CHILD };

extern struct libc {
  /* Set before the second thread starts. Until then the library takes no locks. */
  bool threaded;
  size_t page_size;
  const unsigned long *auxiliary_vector;
  struct {
    const void *image;
    size_t image_size, size, alignment;
  } tls;

  void (*run_exit_handlers)(int status);
  void (*flush_streams)(void);
  void (*run_key_destructors)(void);
  void (*release_thread_cache)(void);
  void (*heap_at_fork)(enum fork_stage), (*threads_at_fork)(enum fork_stage);
  long (*cancellable_syscall)(const long call[7]);
  long (*syscall_in_all_threads)(long number, long a, long b, long c);
} __libc;

extern char **__environ;
unsigned long __getauxval(unsigned long type);
char *__getenv(const char *name);

/* The parts of starting and ending that every system shares. */
void __name_program(char *name), __run_constructors(int argc, char **argv), __finalize(int status);

/* Writes the message to standard error and aborts. */
NORETURN void __fatal(const char *message);

/* System calls: `sys(read, fd, buffer, size)` returns the kernel's result, which is -errno on
 * failure. `sys_wait` is the same for a call that is a cancellation point. `checked` turns a result
 * into C's convention. */
#ifndef __dotnet__
#define sys(name, ...)                                                                             \
  SYS_PADDED(raw_syscall, SYS_##name, __VA_OPT__(__VA_ARGS__, ) 0, 0, 0, 0, 0, 0, 0)
#define sys_wait(name, ...)                                                                        \
  SYS_PADDED(__cancellation_point, SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
long __cancellation_point(long a, long b, long c, long d, long e, long f, long number);
#endif
#define SYS_PADDED(function, number, a, b, c, d, e, f, ...)                                        \
  function((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), number)

ALWAYS_INLINE bool is_error(long result) { return (unsigned long)result > -4096UL; }
ALWAYS_INLINE long checked(long result) {
  return unlikely(is_error(result)) ? fail(-result) : result;
}

/* The size of the kernel's signal set, and the two signals that threads use. */
enum { KERNEL_SIGSET_SIZE = 8, SIGNAL_CANCEL = 32, SIGNAL_BROADCAST = 33 };
/* Blocks every signal and returns the old mask. */
u64 __block_signals(void);
void __restore_signals(u64 mask);

/* A lock is an int: 0 if free, 1 if held, 2 if held while others may be asleep on it. */
enum {
  FUTEX_WAIT = 0,
  FUTEX_WAKE = 1,
  FUTEX_WAIT_BITSET = 9,
  FUTEX_PRIVATE = 128,
  FUTEX_REALTIME = 256
};
void __lock_contended(int *word);

ALWAYS_INLINE bool try_lock(int *word) {
  int expected = 0;
  return __atomic_compare_exchange_n(word, &expected, 1, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

ALWAYS_INLINE void lock(int *word) {
  if (__libc.threaded && !try_lock(word)) __lock_contended(word);
}

ALWAYS_INLINE void unlock(int *word) {
  if (*word && __atomic_exchange_n(word, 0, __ATOMIC_RELEASE) == 2)
    sys(futex, word, FUTEX_WAKE | FUTEX_PRIVATE, 1);
}

/* A thread's own state. A `pthread_t` is the address of its `__self`. */
struct thread {
  /* The kernel clears this and wakes its waiters when the thread has ended. */
  int id;
  enum { JOINABLE, DETACHED, ENDED } state;
  int cancel_requested;
  bool cancel_disabled, cancel_asynchronous;
  struct __cleanup *cleanups;
  struct __locale *locale;
  void *(*function)(void *), *argument, *result;
  u64 initial_signal_mask;
  char *mapping, *stack;
  size_t mapping_size, stack_size, guard_size;
  struct thread *next, *previous;
};
extern _Thread_local struct thread __self;

/* Bytes needed for one thread's thread-local storage. */
size_t __tls_area_size(void);
/* Lays out thread-local storage in that many zero bytes, and returns the thread pointer. */
char *__initialize_tls(char *area);

/* Functions beyond ISO C, under names that a program cannot take over. */
size_t __strnlen(const char *text, size_t limit);
char *__strchrnul(const char *text, int c);
void *__memrchr(const void *memory, int c, size_t size);
int __strncasecmp(const char *a, const char *b, size_t limit);
/* Replaces the six X's before a suffix with a random name until `create` finds it free. */
long __make_temporary(char *pattern, int suffix_length, long (*create)(const char *, int),
                      int flags);
long __create_new_file(const char *path, int flags);
/* Writes `value` backward from `end` and returns the first digit. */
char *__format_decimal(char *end, u64 value);
