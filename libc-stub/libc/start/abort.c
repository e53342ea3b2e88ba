/* Abnormal termination. */
#include "internal.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>

int raise(int signal) { return checked(sys(tgkill, sys(getpid), sys(gettid), signal)); }

NORETURN void abort(void) {
  u64 only_abort = 1UL << (SIGABRT - 1), default_action[4] = {0};
  sys(rt_sigprocmask, SIG_UNBLOCK, &only_abort, NULL, KERNEL_SIGSET_SIZE);
  raise(SIGABRT);
  // The signal was ignored, or its handler returned.
  sys(rt_sigaction, SIGABRT, default_action, NULL, KERNEL_SIGSET_SIZE);
  __restore_signals(~only_abort);
  raise(SIGABRT);
  _Exit(127);
}

static void complain(const char *text) { sys(write, 2, text, strlen(text)); }

NORETURN void __fatal(const char *message) {
  complain(message);
  abort();
}

NORETURN void __stack_chk_fail(void) { __fatal("*** stack smashing detected ***: terminated\n"); }
NORETURN void __chk_fail(void) { __fatal("*** buffer overflow detected ***: terminated\n"); }

/* Avoids stdio, so that an assertion does not link printf. */
NORETURN void __assert_fail(const char *condition, const char *file, unsigned line,
                            const char *function) {
  char digits[12] = {0};
  const char *parts[] = {program_invocation_short_name,
                         ": ",
                         file,
                         ":",
                         __format_decimal(digits + 11, line),
                         ": ",
                         function,
                         ": Assertion `",
                         condition};
  for (size_t i = 0; i < COUNT(parts); i++) complain(parts[i]);
  __fatal("' failed.\n");
}
