/* The RISC-V entry point: passes the initial stack pointer to `__start`. */
#include "arch/assembly.h"

/* clang-format off */
FUNCTION(_start,
  ".cfi_startproc\n"
  ".cfi_undefined ra\n"
  ".option push\n"
  ".option norelax\n"
  "lla gp, __global_pointer$\n"
  ".option pop\n"
  "li s0, 0\n"
  "mv a0, sp\n"
  "call __start\n"
  "ebreak\n"
  ".cfi_endproc\n");
