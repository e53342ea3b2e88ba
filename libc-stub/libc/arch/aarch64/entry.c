/* The AArch64 entry point: passes the initial stack pointer to `__start`. */
#include "arch/assembly.h"

/* clang-format off */
FUNCTION(_start,
  ".cfi_startproc\n"
  ".cfi_undefined x30\n"
  "mov x29, #0\n"
  "mov x0, sp\n"
  "bl __start\n"
  "brk #0\n"
  ".cfi_endproc\n");
