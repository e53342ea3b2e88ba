/* x86-64 non-local jumps. */
#include "arch/assembly.h"

/* clang-format off */
FUNCTION(setjmp,
  ENTRY(_setjmp)
  "xor %esi, %esi\n"
  ENTRY(sigsetjmp)
  ENTRY(__sigsetjmp)
  "mov %rbx, 0(%rdi)\n"
  "mov %rbp, 8(%rdi)\n"
  "mov %r12, 16(%rdi)\n"
  "mov %r13, 24(%rdi)\n"
  "mov %r14, 32(%rdi)\n"
  "mov %r15, 40(%rdi)\n"
  "lea 8(%rsp), %rax\n"
  "mov %rax, 48(%rdi)\n"
  "mov (%rsp), %rax\n"
  "mov %rax, 56(%rdi)\n"
  "jmp __save_signal_mask\n");

FUNCTION(__restore_registers,
  "mov %esi, %eax\n"
  "mov 56(%rdi), %rdx\n"
  "mov 0(%rdi), %rbx\n"
  "mov 8(%rdi), %rbp\n"
  "mov 16(%rdi), %r12\n"
  "mov 24(%rdi), %r13\n"
  "mov 32(%rdi), %r14\n"
  "mov 40(%rdi), %r15\n"
  "mov 48(%rdi), %rsp\n"
  "jmp *%rdx\n");
