/* Descriptions of signals, in the wording that Linux programs and their tests expect. */
#include <signal.h>
#include <string.h>

char *__numbered_description(const char *prefix, int number);

char *strsignal(int signal) {
  static const char texts[32][25] = {
      [SIGHUP] = "Hangup",
      [SIGINT] = "Interrupt",
      [SIGQUIT] = "Quit",
      [SIGILL] = "Illegal instruction",
      [SIGTRAP] = "Trace/breakpoint trap",
      [SIGABRT] = "Aborted",
      [SIGBUS] = "Bus error",
      [SIGFPE] = "Floating point exception",
      [SIGKILL] = "Killed",
      [SIGUSR1] = "User defined signal 1",
      [SIGSEGV] = "Segmentation fault",
      [SIGUSR2] = "User defined signal 2",
      [SIGPIPE] = "Broken pipe",
      [SIGALRM] = "Alarm clock",
      [SIGTERM] = "Terminated",
      [SIGSTKFLT] = "Stack fault",
      [SIGCHLD] = "Child exited",
      [SIGCONT] = "Continued",
      [SIGSTOP] = "Stopped (signal)",
      [SIGTSTP] = "Stopped",
      [SIGTTIN] = "Stopped (tty input)",
      [SIGTTOU] = "Stopped (tty output)",
      [SIGURG] = "Urgent I/O condition",
      [SIGXCPU] = "CPU time limit exceeded",
      [SIGXFSZ] = "File size limit exceeded",
      [SIGVTALRM] = "Virtual timer expired",
      [SIGPROF] = "Profiling timer expired",
      [SIGWINCH] = "Window changed",
      [SIGIO] = "I/O possible",
      [SIGPWR] = "Power failure",
      [SIGSYS] = "Bad system call",
  };
  if (signal > 0 && signal < 32) return (char *)texts[signal];
  if (signal >= SIGRTMIN && signal <= SIGRTMAX)
    return __numbered_description("Real-time signal ", signal - SIGRTMIN);
  return __numbered_description("Unknown signal ", signal);
}
