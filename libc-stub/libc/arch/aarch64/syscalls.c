/* AArch64 system calls that C cannot express, because they change or share the stack. */
#include "arch/assembly.h"
#include <sys/syscall.h>

/* clang-format off */
FUNCTION(__clone,
  "stp x4, x5, [x1, #-16]!\n"
  "mov x4, x2\n"
  "mov x8, #" NUMBER(SYS_clone) "\n"
  "svc #0\n"
  "cbz x0, 1f\n"
  "ret\n"
  "1: mov x29, #0\n"
  "ldp x1, x0, [sp], #16\n"
  "blr x1\n"
  "mov x8, #" NUMBER(SYS_exit) "\n"
  "svc #0\n");

FUNCTION(__unmap_and_exit,
  "mov x8, #" NUMBER(SYS_munmap) "\n"
  "svc #0\n"
  "mov x0, #0\n"
  "mov x8, #" NUMBER(SYS_exit) "\n"
  "svc #0\n");

FUNCTION(__syscall_unless,
  "ldr w1, [x1]\n"
  "cbnz w1, 1f\n"
  "ldr x8, [x0, #48]\n"
  "ldp x4, x5, [x0, #32]\n"
  "ldp x2, x3, [x0, #16]\n"
  "ldp x0, x1, [x0]\n"
  "svc #0\n"
  ENTRY(__syscall_done)
  "ret\n"
  ENTRY(__syscall_skipped)
  "1: mov x0, #-4\n"
  "ret\n");

/* The flags are CLONE_VM | CLONE_VFORK | SIGCHLD. */
FUNCTION(vfork,
  "mov x0, #0x4111\n"
  "mov x1, #0\n"
  "mov x8, #" NUMBER(SYS_clone) "\n"
  "svc #0\n"
  "b __checked\n");

FUNCTION(__restore_rt,
  "mov x8, #" NUMBER(SYS_rt_sigreturn) "\n"
  "svc #0\n");
