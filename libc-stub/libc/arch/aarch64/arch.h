/* AArch64: system calls and the thread pointer. */

ALWAYS_INLINE long raw_syscall(long a, long b, long c, long d, long e, long f, long number) {
  register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
  register long x8 __asm__("x8") = number;
  __asm__ volatile("svc #0"
                   : "+r"(x0)
                   : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                   : "memory");
  return x0;
}

/* Thread-local variables follow an unused control block at the thread pointer. */
#define TLS_BELOW_POINTER 0
#define CONTROL_BLOCK_SIZE 16

ALWAYS_INLINE char *thread_pointer(void) {
  char *pointer;
  __asm__("mrs %0, tpidr_el0" : "=r"(pointer));
  return pointer;
}

ALWAYS_INLINE void set_thread_pointer(char *pointer) {
  __asm__ volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
}

#define INTERRUPTED_PC(context) ((context)->uc_mcontext.pc)
#define VDSO_CLOCK_GETTIME "__kernel_clock_gettime"
#define HAS_SIGNAL_RESTORER 1
#define FAST_UNALIGNED_ACCESS 1
