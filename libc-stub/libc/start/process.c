/* The state of the process and its threads, and the helpers that nearly every program needs. */
#include "internal.h"
#include <elf.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>

struct libc __libc;
_Thread_local struct thread __self;
_Thread_local int __errno;
char **__environ;
ALIAS(environ, __environ);
char *program_invocation_name, *program_invocation_short_name;
u64 __stack_chk_guard;
void *__dso_handle;

int *__errno_location(void) { return &__errno; }

unsigned long __getauxval(unsigned long type) {
  for (const unsigned long *entry = __libc.auxiliary_vector; entry[0] != AT_NULL; entry += 2)
    if (entry[0] == type) return entry[1];
  return 0;
}

void __finalize(int status) {
  extern void (*const __fini_array_start[])(void), (*const __fini_array_end[])(void);
  static size_t finalized;
  if (__libc.run_exit_handlers) __libc.run_exit_handlers(status);
  // The count is static, so a destructor that calls `exit` is not run again.
  while (finalized < (size_t)(__fini_array_end - __fini_array_start))
    __fini_array_end[-++finalized]();
  if (__libc.run_exit_handlers) __libc.run_exit_handlers(status);
  if (__libc.flush_streams) __libc.flush_streams();
}

NORETURN void exit(int status) {
  __finalize(status);
  _Exit(status);
}

NORETURN void _Exit(int status) {
  for (;;) sys(exit_group, status);
}
ALIAS(_exit, _Exit);

void __name_program(char *name) {
  program_invocation_name = program_invocation_short_name = name;
  while (*name)
    if (*name++ == '/') program_invocation_short_name = name;
}

void __run_constructors(int argc, char **argv) {
  typedef void initializer(int, char **, char **);
  extern initializer *const __preinit_array_start[], *const __preinit_array_end[];
  extern initializer *const __init_array_start[], *const __init_array_end[];
  for (initializer *const *next = __preinit_array_start; next < __preinit_array_end; next++)
    (*next)(argc, argv, __environ);
  for (initializer *const *next = __init_array_start; next < __init_array_end; next++)
    (*next)(argc, argv, __environ);
}

long __checked(long result) { return checked(result); }

#ifndef __dotnet__
long __cancellation_point(long a, long b, long c, long d, long e, long f, long number) {
  if (__libc.cancellable_syscall)
    return __libc.cancellable_syscall((long[]){a, b, c, d, e, f, number});
  return raw_syscall(a, b, c, d, e, f, number);
}
#endif

void __lock_contended(int *word) {
  for (int spins = 0; spins < 100; spins++)
    if (!__atomic_load_n(word, __ATOMIC_RELAXED) && try_lock(word)) return;
  while (__atomic_exchange_n(word, 2, __ATOMIC_ACQUIRE))
    sys(futex, word, FUTEX_WAIT | FUTEX_PRIVATE, 2);
}

u64 __block_signals(void) {
  u64 all = ~0UL, old;
  sys(rt_sigprocmask, SIG_BLOCK, &all, &old, KERNEL_SIGSET_SIZE);
  return old;
}

void __restore_signals(u64 mask) {
  sys(rt_sigprocmask, SIG_SETMASK, &mask, NULL, KERNEL_SIGSET_SIZE);
}

#ifdef __riscv
/* Here, in a member that is always linked, because the runtime refers to it weakly. */
int __riscv_flush_icache(void *start, void *end, u64 flags) {
  return checked(sys(riscv_flush_icache, start, end, flags));
}
#endif
