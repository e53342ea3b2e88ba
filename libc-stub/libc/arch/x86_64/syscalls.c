/* x86-64 system calls that C cannot express, because they change or share the stack. */
#include "arch/assembly.h"
#include <sys/syscall.h>

/* clang-format off */
FUNCTION(__clone,
  "sub $16, %rsi\n"
  "mov %r8, (%rsi)\n"
  "mov %r9, 8(%rsi)\n"
  "mov %rdx, %r10\n"
  "mov %rcx, %r8\n"
  "mov $" NUMBER(SYS_clone) ", %eax\n"
  "syscall\n"
  "test %rax, %rax\n"
  "jz 1f\n"
  "ret\n"
  "1: xor %ebp, %ebp\n"
  "pop %rax\n"
  "pop %rdi\n"
  "call *%rax\n"
  "mov %eax, %edi\n"
  "mov $" NUMBER(SYS_exit) ", %eax\n"
  "syscall\n");

FUNCTION(__unmap_and_exit,
  "mov $" NUMBER(SYS_munmap) ", %eax\n"
  "syscall\n"
  "xor %edi, %edi\n"
  "mov $" NUMBER(SYS_exit) ", %eax\n"
  "syscall\n");

FUNCTION(__syscall_unless,
  "cmpl $0, (%rsi)\n"
  "jne 1f\n"
  "mov 48(%rdi), %rax\n"
  "mov 40(%rdi), %r9\n"
  "mov 32(%rdi), %r8\n"
  "mov 24(%rdi), %r10\n"
  "mov 16(%rdi), %rdx\n"
  "mov 8(%rdi), %rsi\n"
  "mov (%rdi), %rdi\n"
  "syscall\n"
  ENTRY(__syscall_done)
  "ret\n"
  ENTRY(__syscall_skipped)
  "1: mov $-4, %rax\n"
  "ret\n");

/* The return address waits in a register, since the child overwrites the stack. */
FUNCTION(vfork,
  "pop %rdx\n"
  "mov $" NUMBER(SYS_vfork) ", %eax\n"
  "syscall\n"
  "push %rdx\n"
  "mov %rax, %rdi\n"
  "jmp __checked\n");

FUNCTION(__restore_rt,
  "movq $" NUMBER(SYS_rt_sigreturn) ", %rax\n"
  "syscall\n");
