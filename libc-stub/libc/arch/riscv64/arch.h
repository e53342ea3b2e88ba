/* RISC-V: system calls and the thread pointer. */

ALWAYS_INLINE long raw_syscall(long a, long b, long c, long d, long e, long f, long number) {
  register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
  register long a3 __asm__("a3") = d, a4 __asm__("a4") = e, a5 __asm__("a5") = f;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall"
                   : "+r"(a0)
                   : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7)
                   : "memory");
  return a0;
}

/* Thread-local variables start at the thread pointer. */
#define TLS_BELOW_POINTER 0
#define CONTROL_BLOCK_SIZE 0

ALWAYS_INLINE char *thread_pointer(void) {
  char *pointer;
  __asm__("mv %0, tp" : "=r"(pointer));
  return pointer;
}

ALWAYS_INLINE void set_thread_pointer(char *pointer) {
  __asm__ volatile("mv tp, %0" : : "r"(pointer) : "memory");
}

#define INTERRUPTED_PC(context) ((context)->uc_mcontext.__gregs[REG_PC])
#define VDSO_CLOCK_GETTIME "__vdso_clock_gettime"
#define HAS_SIGNAL_RESTORER 0
#define FAST_UNALIGNED_ACCESS 0
