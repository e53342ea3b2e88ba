/* RISC-V system calls that C cannot express, because they change or share the stack. */
#include "arch/assembly.h"
#include <sys/syscall.h>

/* clang-format off */
FUNCTION(__clone,
  "addi a1, a1, -16\n"
  "sd a4, 0(a1)\n"
  "sd a5, 8(a1)\n"
  "mv a4, a2\n"
  "li a7, " NUMBER(SYS_clone) "\n"
  "ecall\n"
  "beqz a0, 1f\n"
  "ret\n"
  "1: li s0, 0\n"
  "ld a1, 0(sp)\n"
  "ld a0, 8(sp)\n"
  "jalr a1\n"
  "li a7, " NUMBER(SYS_exit) "\n"
  "ecall\n");

FUNCTION(__unmap_and_exit,
  "li a7, " NUMBER(SYS_munmap) "\n"
  "ecall\n"
  "li a0, 0\n"
  "li a7, " NUMBER(SYS_exit) "\n"
  "ecall\n");

FUNCTION(__syscall_unless,
  "lw a1, 0(a1)\n"
  "bnez a1, 1f\n"
  "ld a7, 48(a0)\n"
  "ld a5, 40(a0)\n"
  "ld a4, 32(a0)\n"
  "ld a3, 24(a0)\n"
  "ld a2, 16(a0)\n"
  "ld a1, 8(a0)\n"
  "ld a0, 0(a0)\n"
  "ecall\n"
  ENTRY(__syscall_done)
  "ret\n"
  ENTRY(__syscall_skipped)
  "1: li a0, -4\n"
  "ret\n");

/* The flags are CLONE_VM | CLONE_VFORK | SIGCHLD. */
FUNCTION(vfork,
  "li a0, 0x4111\n"
  "li a1, 0\n"
  "li a7, " NUMBER(SYS_clone) "\n"
  "ecall\n"
  "tail __checked\n");
