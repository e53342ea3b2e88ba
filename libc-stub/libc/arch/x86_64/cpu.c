/* Finds out what the processor offers and the kernel has enabled. */
#include "arch/x86_64/cpu.h"

int __cpu_features;

struct registers {
  u32 a, b, c, d;
};

static struct registers identify(u32 leaf) {
  struct registers r;
  __asm__("cpuid" : "=a"(r.a), "=b"(r.b), "=c"(r.c), "=d"(r.d) : "0"(leaf), "2"(0));
  return r;
}

int __detect_cpu_features(void) {
  enum { FMA = 1 << 12, XSAVE_AND_AVX = 3 << 27, VECTOR_STATE = 6, AVX2 = 1 << 5 };
  u32 basic = identify(1).c, enabled = 0;
  if ((basic & XSAVE_AND_AVX) == XSAVE_AND_AVX)
    __asm__ volatile("xgetbv" : "=a"(enabled) : "c"(0) : "edx");
  int features = CPU_KNOWN;
  // Every processor with AVX has leaf 7.
  if ((enabled & VECTOR_STATE) == VECTOR_STATE)
    features |= (basic & FMA ? CPU_FMA : 0) | (identify(7).b & AVX2 ? CPU_AVX2 : 0);
  return __cpu_features = features;
}
