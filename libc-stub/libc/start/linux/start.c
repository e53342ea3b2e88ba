/* From the kernel's entry to `main`. */
#include "internal.h"
#include <elf.h>
#include <stdlib.h>
#include <sys/auxv.h>

extern const Elf64_Rela __rela_iplt_start[] __attribute__((weak)),
    __rela_iplt_end[] __attribute__((weak));
int main(int, char **, char **);
void __set_up_main_thread(void);

/* Apart from `__start`, so that no use of the thread pointer moves before it is set. */
static NOINLINE NORETURN void run(int argc, char **argv) {
  __self.id = sys(set_tid_address, &__self.id);
  for (const Elf64_Rela *slot = __rela_iplt_start; slot < __rela_iplt_end; slot++)
    *(u64 *)slot->r_offset = ((u64(*)(u64))slot->r_addend)(__getauxval(AT_HWCAP));
  __run_constructors(argc, argv);
  exit(main(argc, argv, __environ));
}

/* The stack holds argc, then argv, the environment and the auxiliary vector, each ending in zero.
 */
NORETURN void __start(long *stack) {
  int argc = stack[0];
  char **argv = (char **)stack + 1, **end = __environ = argv + argc + 1;
  while (*end) end++;
  __libc.auxiliary_vector = (const unsigned long *)end + 1;
  __libc.page_size = __getauxval(AT_PAGESZ);
  __name_program(argc ? argv[0] : "");
  __set_up_main_thread();
  run(argc, argv);
}
