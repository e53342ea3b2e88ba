/* The processor's optional features. Asking is slow in a virtual machine, so it waits for first
 * need. */
#pragma once
#include "internal.h"

enum { CPU_KNOWN = 1, CPU_FMA = 2, CPU_AVX2 = 4 };
extern int __cpu_features;
int __detect_cpu_features(void);

ALWAYS_INLINE bool cpu_has(int feature) {
  return likely(__cpu_features & feature) || (!__cpu_features && __detect_cpu_features() & feature);
}
