/* x86-64: system calls and the thread pointer. */

ALWAYS_INLINE long raw_syscall(long a, long b, long c, long d, long e, long f, long number) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

/* Thread-local variables lie below the thread pointer, and the control block above it. */
#define TLS_BELOW_POINTER 1
#define CONTROL_BLOCK_SIZE 64

ALWAYS_INLINE char *thread_pointer(void) {
  char *pointer;
  __asm__("mov %%fs:0, %0" : "=r"(pointer));
  return pointer;
}

ALWAYS_INLINE void set_thread_pointer(char *pointer) {
  enum { ARCH_SET_FS = 0x1002 };
  raw_syscall(ARCH_SET_FS, (long)pointer, 0, 0, 0, 0, SYS_arch_prctl);
}

/* The block holds its own address, and the stack protector's canary at offset 40. */
ALWAYS_INLINE void initialize_control_block(char *pointer, u64 canary) {
  ((u64 *)pointer)[0] = (u64)pointer;
  ((u64 *)pointer)[5] = canary;
}

#define INTERRUPTED_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define VDSO_CLOCK_GETTIME "__vdso_clock_gettime"
#define HAS_SIGNAL_RESTORER 1
#define FAST_UNALIGNED_ACCESS 1
