/* The state of the process and its threads, and the helpers that nearly every program needs. */
#include "internal.h"
#include <elf.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>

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

size_t __tls_area_size(void) {
  return __libc.tls.size + CONTROL_BLOCK_SIZE + 2 * __libc.tls.alignment + 16;
}

char *__initialize_tls(char *area) {
  size_t alignment = __libc.tls.alignment;
#if TLS_BELOW_POINTER
  size_t size = align_up(__libc.tls.size, alignment);
  char *pointer = (char *)align_up((u64)area + size, max_size(alignment, 16)),
       *variables = pointer - size;
  initialize_control_block(pointer, __stack_chk_guard);
#else
  char *pointer = (char *)align_up((u64)area, max_size(alignment, 16));
  char *variables = pointer + align_up(CONTROL_BLOCK_SIZE, alignment);
#endif
  // Not memcpy: a program's own might already expect a thread pointer.
  for (size_t i = 0; i < __libc.tls.image_size; i++)
    variables[i] = ((const char *)__libc.tls.image)[i];
  return pointer;
}

void __set_up_main_thread(void) {
  const Elf64_Phdr *segment = (const Elf64_Phdr *)__getauxval(AT_PHDR);
  for (size_t left = __getauxval(AT_PHNUM); left; left--, segment++) {
    if (segment->p_type != PT_TLS) continue;
    __libc.tls.image = (const void *)segment->p_vaddr;
    __libc.tls.image_size = segment->p_filesz;
    __libc.tls.size = segment->p_memsz;
    __libc.tls.alignment = max_size(segment->p_align, 1);
  }

  // The canary's first byte is zero, so that string functions cannot read or copy past it.
  const u8 *random = (const u8 *)__getauxval(AT_RANDOM);
  for (int i = 0; i < 7; i++) __stack_chk_guard = (__stack_chk_guard | random[i]) << 8;

  static char usual_area[2048];
  long area = (long)usual_area;
  if (__tls_area_size() > sizeof usual_area)
    area =
        sys(mmap, NULL, __tls_area_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (is_error(area)) sys(exit_group, 127);
  set_thread_pointer(__initialize_tls((char *)area));
}

NORETURN void exit(int status) {
  extern void (*const __fini_array_start[])(void), (*const __fini_array_end[])(void);
  static size_t finalized;
  if (__libc.run_exit_handlers) __libc.run_exit_handlers(status);
  // The count is static, so a destructor that calls `exit` is not run again.
  while (finalized < (size_t)(__fini_array_end - __fini_array_start))
    __fini_array_end[-++finalized]();
  if (__libc.run_exit_handlers) __libc.run_exit_handlers(status);
  if (__libc.flush_streams) __libc.flush_streams();
  _Exit(status);
}

NORETURN void _Exit(int status) {
  for (;;) sys(exit_group, status);
}
ALIAS(_exit, _Exit);

long __checked(long result) { return checked(result); }

long __cancellation_point(long a, long b, long c, long d, long e, long f, long number) {
  if (__libc.cancellable_syscall)
    return __libc.cancellable_syscall((long[]){a, b, c, d, e, f, number});
  return raw_syscall(a, b, c, d, e, f, number);
}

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
