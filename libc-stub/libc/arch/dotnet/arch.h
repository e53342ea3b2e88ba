/* .NET: system calls and the thread pointer.
 *
 * A system call is a function `__sys_NAME` in libc/dotnet, which imitates Linux with the class
 * library. The linker adapts the six words to its parameters, and refuses a program that needs a
 * call which is not there. */

#define sys(name, ...)                                                                             \
  ({                                                                                               \
    extern long __call_##name(long, long, long, long, long, long, int) __asm__("__sys_" #name);    \
    SYS_PADDED(__call_##name, 0, __VA_OPT__(__VA_ARGS__, ) 0, 0, 0, 0, 0, 0, 0);                   \
  })
#define sys_wait(name, ...) __after_wait((__before_wait(), sys(name, __VA_ARGS__)))
void __before_wait(void);
long __after_wait(long result);

/* There are no numbers to call by. */
#define raw_syscall(...) ((void)(long[]){__VA_ARGS__}, (long)-ENOSYS)

char *thread_pointer(void) __asm__("__dotnet_thread_pointer");
void set_thread_pointer(char *pointer) __asm__("__dotnet_set_thread_pointer");

#define VDSO_CLOCK_GETTIME ""
#define HAS_SIGNAL_RESTORER 0
#define FAST_UNALIGNED_ACCESS 1
