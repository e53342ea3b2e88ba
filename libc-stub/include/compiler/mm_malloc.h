/* Aligned memory, under the names that go with the SSE intrinsics. */
#ifndef __RCC_MM_MALLOC_H
#define __RCC_MM_MALLOC_H
#include <stdlib.h>

/* <stdlib.h> hides this from strict ISO C. */
extern int posix_memalign(void **, size_t, size_t);

static __inline__ void *_mm_malloc(size_t __size, size_t __align) {
  void *__memory;
  /* posix_memalign takes no alignment below a pointer's. */
  if (__align == 1 || __align == 2 || __align == 4) __align = sizeof(void *);
  return posix_memalign(&__memory, __align, __size) == 0 ? __memory : NULL;
}

static __inline__ void _mm_free(void *__memory) { free(__memory); }
#endif
