/* Installing signal handlers, for the library's own use. */
#pragma once
#include <signal.h>

/* `sigaction` that accepts the library's reserved signals too. Returns 0 or -errno. */
long __set_signal_action(int signal, const struct sigaction *action, struct sigaction *old);
