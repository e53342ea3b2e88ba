/* The functions that each ISA writes in assembly, and the macros that define them. */
#pragma once

/* Saves registers, then jumps to `__save_signal_mask`: setjmp, _setjmp, sigsetjmp, __sigsetjmp.
 * Also there: _start and vfork. */

/* Restores the registers that `setjmp` saved and makes it return `value`. */
__attribute__((__noreturn__)) void __restore_registers(void *buffer, int value);

/* The `clone` system call. The child exits with the result of `function(argument)` on `stack`. */
long __clone(long flags, void *stack, int *id, void *thread_pointer, int (*function)(void *),
             void *argument);

/* Ends a thread after unmapping the stack that it runs on. */
__attribute__((__noreturn__)) void __unmap_and_exit(void *mapping, unsigned long size);

/* Makes the system call `call[6]`, or returns -EINTR through `__syscall_skipped` if `*cancelled`.
 * Before `__syscall_done` the call has had no effect. */
long __syscall_unless(const long call[7], const int *cancelled);
extern const char __syscall_done[], __syscall_skipped[];

/* Where a signal handler returns, on ISAs with HAS_SIGNAL_RESTORER. Debuggers know its name. */
void __restore_rt(void);

#define STRINGIFY(text) #text
#define NUMBER(macro) STRINGIFY(macro)
#define ENTRY(name) ".globl " #name "\n.type " #name ", %function\n" #name ":\n"
#define FUNCTION(name, body)                                                                       \
  __asm__(".pushsection .text." #name ", \"ax\", %progbits\n.p2align 4\n" ENTRY(name) body         \
          ".size " #name ", . - " #name "\n.popsection")
