/* AArch64 non-local jumps. */
#include "arch/assembly.h"

/* clang-format off */
FUNCTION(setjmp,
  ENTRY(_setjmp)
  "mov w1, #0\n"
  ENTRY(sigsetjmp)
  ENTRY(__sigsetjmp)
  "stp x19, x20, [x0, #0]\n"
  "stp x21, x22, [x0, #16]\n"
  "stp x23, x24, [x0, #32]\n"
  "stp x25, x26, [x0, #48]\n"
  "stp x27, x28, [x0, #64]\n"
  "stp x29, x30, [x0, #80]\n"
  "stp d8, d9, [x0, #96]\n"
  "stp d10, d11, [x0, #112]\n"
  "stp d12, d13, [x0, #128]\n"
  "stp d14, d15, [x0, #144]\n"
  "mov x2, sp\n"
  "str x2, [x0, #160]\n"
  "b __save_signal_mask\n");

FUNCTION(__restore_registers,
  "ldp x19, x20, [x0, #0]\n"
  "ldp x21, x22, [x0, #16]\n"
  "ldp x23, x24, [x0, #32]\n"
  "ldp x25, x26, [x0, #48]\n"
  "ldp x27, x28, [x0, #64]\n"
  "ldp x29, x30, [x0, #80]\n"
  "ldp d8, d9, [x0, #96]\n"
  "ldp d10, d11, [x0, #112]\n"
  "ldp d12, d13, [x0, #128]\n"
  "ldp d14, d15, [x0, #144]\n"
  "ldr x2, [x0, #160]\n"
  "mov sp, x2\n"
  "mov w0, w1\n"
  "ret\n");
