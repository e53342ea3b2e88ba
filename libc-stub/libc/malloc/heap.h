/* The heap's layout.
 *
 * Memory comes from the system in aligned segments, so a block's address leads to its segment's
 * header and blocks need no header of their own. There are three kinds of block:
 *
 * - Small blocks, up to 64 KiB, are rounded up to a size class. A span, which is a run of slices,
 * holds blocks of one class, and each thread caches free ones (malloc.c).
 * - A large block, up to 2 MiB, is a span by itself (segments.c).
 * - A huge block has a mapping to itself, which begins like a segment (segments.c). */
#pragma once
#include "internal.h"

enum {
  SLICE_SIZE = 64 << 10,
  SLICES = 64,
  SEGMENT_SIZE = SLICES * SLICE_SIZE,
  LARGEST_SMALL = SLICE_SIZE,
  LARGEST_LARGE = SEGMENT_SIZE / 2,
};

/* What a slice holds: nothing that `free` may be given, a size class, or a block's start. */
enum { NO_BLOCK = 0, CLASSES = 48, LARGE, HUGE };

/* A small block while it is free. The tag marks it so, to catch a second `free`. */
struct free_block {
  struct free_block *next;
  u64 tag;
};

struct span {
  /* Among the spans of its class that have blocks to give. */
  struct span *next, *previous;
  struct free_block *returned;
  /* The part that has never been given out, and so never touched. */
  char *fresh;
  u16 fresh_blocks, used_blocks, slices;
};

/* The header takes slice 0. */
struct segment {
  /* One more than SLICES, for a huge block aligned to a whole segment. */
  u8 kind[SLICES + 1];
  u8 first_slice[SLICES];
  u8 longest_free_run;
  size_t huge_size;
  /* A bit per slice. A dirty slice is free but still occupies memory. */
  u64 free, dirty;
  struct segment *next, *previous;
  struct span spans[SLICES];
};

ALWAYS_INLINE struct segment *segment_of(const void *block) {
  return (struct segment *)(((u64)block - 1) & -(u64)SEGMENT_SIZE);
}
ALWAYS_INLINE size_t slice_of(const void *block) {
  return (size_t)((const char *)block - (char *)segment_of(block)) / SLICE_SIZE;
}
ALWAYS_INLINE unsigned kind_of(const void *block) {
  return segment_of(block)->kind[slice_of(block)];
}

ALWAYS_INLINE struct span *span_of(const void *block) {
  struct segment *segment = segment_of(block);
  return &segment->spans[segment->first_slice[slice_of(block)]];
}

/* Doubly linked lists of anything with `next` and `previous`. */
#define LIST_PUSH(head, item)                                                                      \
  do {                                                                                             \
    (item)->previous = NULL;                                                                       \
    if (((item)->next = (head))) (head)->previous = (item);                                        \
    (head) = (item);                                                                               \
  } while (0)
#define LIST_REMOVE(head, item)                                                                    \
  do {                                                                                             \
    if ((item)->next) (item)->next->previous = (item)->previous;                                   \
    if ((item)->previous)                                                                          \
      (item)->previous->next = (item)->next;                                                       \
    else                                                                                           \
      (head) = (item)->next;                                                                       \
  } while (0)

extern int __segments_lock;

/* Each returns null if memory has run out. `*zeroed` tells whether the memory is known to be zero.
 */
char *__allocate_span(size_t slices, unsigned kind, bool *zeroed);
void *__allocate_huge(size_t size, size_t alignment, bool *zeroed);
void __free_span(void *start);
void __free_huge(void *block);
/* Each returns the block if it could be resized without copying. */
void *__resize_large(void *block, size_t size);
void *__resize_huge(void *block, size_t size);
/* Gives all unused memory back to the system, and returns whether there was any. */
bool __release_unused_memory(void);
