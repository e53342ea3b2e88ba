/* Zones of the allocator. */
#ifndef _MALLOC_MALLOC_H
#define _MALLOC_MALLOC_H
#include <bits/types.h>
/* Only the first members: the system makes every zone. */
typedef struct _malloc_zone_t {
  void *reserved1, *reserved2;
  size_t (*size)(struct _malloc_zone_t *, const void *);
} malloc_zone_t;

size_t malloc_size(const void *);
size_t malloc_good_size(size_t);
malloc_zone_t *malloc_default_zone(void);
malloc_zone_t *malloc_create_zone(size_t, unsigned int);
void malloc_destroy_zone(malloc_zone_t *);
void malloc_set_zone_name(malloc_zone_t *, const char *);
void *malloc_zone_malloc(malloc_zone_t *, size_t);
void *malloc_zone_calloc(malloc_zone_t *, size_t, size_t);
void *malloc_zone_realloc(malloc_zone_t *, void *, size_t);
void malloc_zone_free(malloc_zone_t *, void *);
#endif
