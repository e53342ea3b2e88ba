/* Makes instructions that were written as data visible to instruction fetch. */
#include "wide-int.h"

void __clear_cache(void *start, void *end) {
#if defined __aarch64__
  u64 geometry;
  __asm__ volatile("mrs %0, ctr_el0" : "=r"(geometry));
  u64 data_line = 4 << (geometry >> 16 & 15), code_line = 4 << (geometry & 15);
  for (u64 at = (u64)start & -data_line; at < (u64)end; at += data_line)
    __asm__ volatile("dc cvau, %0" : : "r"(at) : "memory");
  __asm__ volatile("dsb ish" : : : "memory");
  for (u64 at = (u64)start & -code_line; at < (u64)end; at += code_line)
    __asm__ volatile("ic ivau, %0" : : "r"(at) : "memory");
  __asm__ volatile("dsb ish\nisb" : : : "memory");
#elif defined __riscv
  // `fence.i` covers only this hart, so Linux has a system call. Bare metal has no kernel to ask,
  // and no C library there defines the function.
  extern int __riscv_flush_icache(void *, void *, u64) __attribute__((weak));
  if (__riscv_flush_icache)
    __riscv_flush_icache(start, end, 0);
  else
    __asm__ volatile("fence.i" : : : "memory");
#else
  // x86 keeps its caches coherent, and .NET runs no code from data.
  (void)start, (void)end;
#endif
}
