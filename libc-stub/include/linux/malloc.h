/* Extensions to the allocator. */
#ifndef _MALLOC_H
#define _MALLOC_H
#include <stdlib.h>
void *memalign(size_t, size_t), *valloc(size_t), *reallocarray(void *, size_t, size_t);
size_t malloc_usable_size(void *);
int malloc_trim(size_t);
#endif
