/* The interrupted state that the kernel hands to a signal handler. */
#include <signal.h>
#if !defined _SYS_UCONTEXT_H && defined __RCC_POSIX
#define _SYS_UCONTEXT_H
#ifdef __x86_64__
typedef long long greg_t, gregset_t[23];
typedef struct {
  gregset_t gregs;
  void *fpregs;
  long __reserved[8];
} mcontext_t;
#ifdef __RCC_GNU
enum {
  REG_R8,
  REG_R9,
  REG_R10,
  REG_R11,
  REG_R12,
  REG_R13,
  REG_R14,
  REG_R15,
  REG_RDI,
  REG_RSI,
  REG_RBP,
  REG_RBX,
  REG_RDX,
  REG_RAX,
  REG_RCX,
  REG_RSP,
  REG_RIP,
  REG_EFL,
  REG_CSGSFS,
  REG_ERR,
  REG_TRAPNO,
  REG_OLDMASK,
  REG_CR2
};
#endif
#elif defined __aarch64__
typedef struct {
  unsigned long long fault_address, regs[31], sp, pc, pstate;
  unsigned char __reserved[4096] __attribute__((__aligned__(16)));
} mcontext_t;
#else
typedef struct {
  unsigned long __gregs[32];
  unsigned long __fpregs[66] __attribute__((__aligned__(16)));
} mcontext_t;
#ifdef __RCC_BSD
enum { REG_PC, REG_RA, REG_SP, REG_TP = 4, REG_S0 = 8, REG_S1, REG_A0, REG_S2 = 18 };
#endif
#endif

typedef struct ucontext_t {
  unsigned long uc_flags;
  struct ucontext_t *uc_link;
  stack_t uc_stack;
#ifdef __x86_64__
  mcontext_t uc_mcontext;
  sigset_t uc_sigmask;
  long __reserved[68];
#else
  sigset_t uc_sigmask;
  mcontext_t uc_mcontext;
#endif
} ucontext_t;
#endif
