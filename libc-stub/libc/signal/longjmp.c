/* The portable half of non-local jumps: the signal mask. */
#include "internal.h"
#include "arch/assembly.h"
#include <setjmp.h>
#include <signal.h>

/* `setjmp` continues here once it has saved the registers. */
int __save_signal_mask(jmp_buf buffer, int wanted) {
  buffer->__mask_saved = wanted;
  if (wanted) sys(rt_sigprocmask, SIG_BLOCK, NULL, &buffer->__mask, KERNEL_SIGSET_SIZE);
  return 0;
}

NORETURN void longjmp(jmp_buf buffer, int value) {
  if (buffer->__mask_saved) __restore_signals(buffer->__mask);
  __restore_registers(buffer, value ? value : 1);
}
ALIAS(_longjmp, longjmp);
ALIAS(siglongjmp, longjmp);
ALIAS(__longjmp_chk, longjmp);
