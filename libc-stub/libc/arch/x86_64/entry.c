/* The x86-64 entry point: passes the initial stack pointer to `__start`. */
#include "arch/assembly.h"

/* clang-format off */
FUNCTION(_start,
  ".cfi_startproc\n"
  ".cfi_undefined %rip\n"
  "xor %ebp, %ebp\n"
  "mov %rsp, %rdi\n"
  "and $-16, %rsp\n"
  "call __start\n"
  "ud2\n"
  ".cfi_endproc\n");
