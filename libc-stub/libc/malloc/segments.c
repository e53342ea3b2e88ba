/* Takes memory from the system, hands it out in slices, and gives it back.
 *
 * Freed memory is kept for reuse until there is more of it than a fixed allowance and than half of
 * what is in use; then all of it goes back. */
#include "malloc/heap.h"
#include <sys/mman.h>

enum {
  DIRTY_SLICE_ALLOWANCE = (16 << 20) / SLICE_SIZE,
  SPARE_HUGE_ALLOWANCE = 48 << 20,
  HUGE_HEADER_SIZE = 4096,
};

int __segments_lock;
/* The segments that have free slices, by their longest free run; a bit marks each nonempty list. */
static struct segment *by_run[SLICES];
static u64 runs_available;
static size_t used_slices, dirty_slices;
/* Freed huge mappings, newest first. */
static struct segment *spare_huge;
static size_t spare_huge_bytes;

/* Maps `size` bytes at a multiple of SEGMENT_SIZE such that the next multiple has `alignment`. */
static struct segment *map_aligned(size_t size, size_t alignment) {
  alignment = max_size(alignment, SEGMENT_SIZE);
  size_t padded = size + alignment;
  u64 start = sys(mmap, NULL, padded, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_MAYBE_DIRTY, -1);
  if (is_error(start)) return NULL;
  u64 aligned = align_up(start + SEGMENT_SIZE, alignment) - SEGMENT_SIZE;
  if (aligned > start) sys(munmap, start, aligned - start);
  sys(munmap, aligned + size, start + padded - aligned - size);
  if (!HAS_PAGES) *(struct segment *)aligned = (struct segment){0};
  return (struct segment *)aligned;
}

static u64 slice_mask(size_t first, size_t count) { return ((1UL << count) - 1) << first; }

/* Changes which slices are free and moves the segment to the list that it then belongs in. */
static void set_free_slices(struct segment *segment, u64 free) {
  unsigned run = segment->longest_free_run;
  if (run) {
    LIST_REMOVE(by_run[run], segment);
    if (!by_run[run]) runs_available &= ~(1UL << run);
  }
  segment->free = free;
  for (run = 0; free; free &= free >> 1) run++;
  segment->longest_free_run = run;
  if (run) {
    LIST_PUSH(by_run[run], segment);
    runs_available |= 1UL << run;
  }
}

static void take_slices(struct segment *segment, u64 mask) {
  used_slices += __builtin_popcountl(mask);
  dirty_slices -= __builtin_popcountl(segment->dirty & mask);
  segment->dirty &= ~mask;
  set_free_slices(segment, segment->free & ~mask);
}

static void purge(struct segment *segment) {
  if (segment->longest_free_run == SLICES - 1) {
    set_free_slices(segment, 0);
    sys(munmap, segment, SEGMENT_SIZE);
    return;
  }
  for (u64 left = segment->dirty; HAS_PAGES && left;) {
    size_t first = __builtin_ctzl(left), count = __builtin_ctzl(~(left >> first));
    char *start = (char *)segment + first * SLICE_SIZE;
    left &= ~slice_mask(first, count);
    // Locked pages cannot be dropped, but clean slices must read as zero.
    if (sys(madvise, start, count * SLICE_SIZE, MADV_DONTNEED))
      __builtin_memset(start, 0, count * SLICE_SIZE);
  }
  segment->dirty = 0;
}

static void purge_all(void) {
  for (size_t run = 1; run < SLICES; run++)
    for (struct segment *segment = by_run[run], *next; segment; segment = next) {
      next = segment->next;
      purge(segment);
    }
  dirty_slices = 0;
}

static void return_slices(struct segment *segment, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++) segment->kind[i] = NO_BLOCK;
  used_slices -= count;
  dirty_slices += count;
  segment->dirty |= slice_mask(first, count);
  set_free_slices(segment, segment->free | slice_mask(first, count));
  if (dirty_slices > max_size(DIRTY_SLICE_ALLOWANCE, used_slices / 2)) purge_all();
}

char *__allocate_span(size_t slices, unsigned kind, bool *zeroed) {
  lock(&__segments_lock);
  u64 fitting = runs_available >> slices;
  struct segment *segment =
      fitting ? by_run[slices + __builtin_ctzl(fitting)] : map_aligned(SEGMENT_SIZE, 0);
  if (!segment) {
    unlock(&__segments_lock);
    return NULL;
  }
  if (!fitting) segment->free = ~1UL;

  u64 starts = segment->free;
  for (size_t i = 1; i < slices; i++) starts &= starts >> 1;
  size_t first = __builtin_ctzl(starts & segment->dirty ? starts & segment->dirty : starts);
  *zeroed = HAS_PAGES && !(segment->dirty & slice_mask(first, slices));
  take_slices(segment, slice_mask(first, slices));
  for (size_t i = first; i < first + (kind == LARGE ? 1 : slices); i++)
    segment->kind[i] = kind, segment->first_slice[i] = first;
  segment->spans[first] = (struct span){.slices = slices};
  unlock(&__segments_lock);
  return (char *)segment + first * SLICE_SIZE;
}

void __free_span(void *start) {
  struct segment *segment = segment_of(start);
  struct span *span = span_of(start);
  lock(&__segments_lock);
  return_slices(segment, span - segment->spans, span->slices);
  unlock(&__segments_lock);
}

void *__resize_large(void *block, size_t size) {
  struct segment *segment = segment_of(block);
  struct span *span = span_of(block);
  size_t first = slice_of(block), old = span->slices, new = align_up(size, SLICE_SIZE) / SLICE_SIZE;
  if (first + new > SLICES) return NULL;
  lock(&__segments_lock);
  u64 added = slice_mask(first, new) & ~slice_mask(first, old);
  bool possible = (segment->free & added) == added;
  if (possible) span->slices = new;
  if (possible && new > old) take_slices(segment, added);
  if (new < old) return_slices(segment, first + new, old - new);
  unlock(&__segments_lock);
  return possible ? block : NULL;
}

/* Unmaps the oldest spare mappings until no more than `allowance` bytes remain. */
static void trim_spare_huge(size_t allowance) {
  while (spare_huge_bytes > allowance) {
    struct segment *oldest = spare_huge;
    while (oldest->next) oldest = oldest->next;
    LIST_REMOVE(spare_huge, oldest);
    spare_huge_bytes -= oldest->huge_size;
    sys(munmap, oldest, oldest->huge_size);
  }
}

static struct segment *reuse_huge(size_t size) {
  lock(&__segments_lock);
  struct segment *segment = spare_huge;
  while (segment && (segment->huge_size < size || segment->huge_size / 2 > size))
    segment = segment->next;
  if (segment) {
    LIST_REMOVE(spare_huge, segment);
    spare_huge_bytes -= segment->huge_size;
  } else {
    // Spares that do not fit would only add to the peak.
    trim_spare_huge(spare_huge_bytes - min_size(spare_huge_bytes, size));
  }
  unlock(&__segments_lock);
  return segment;
}

void *__allocate_huge(size_t size, size_t alignment, bool *zeroed) {
  if (size > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2) return NULL;
  size_t offset = min_size(max_size(alignment, HUGE_HEADER_SIZE), SEGMENT_SIZE);
  size_t total = align_up(offset + max_size(size, 1), SLICE_SIZE);
  struct segment *segment = alignment <= SEGMENT_SIZE ? reuse_huge(total) : NULL;
  *zeroed = HAS_PAGES && !segment;
  if (!segment) {
    if (!(segment = map_aligned(total, alignment))) return NULL;
    segment->huge_size = total;
  }
  segment->kind[offset / SLICE_SIZE] = HUGE;
  return (char *)segment + offset;
}

void __free_huge(void *block) {
  struct segment *segment = segment_of(block);
  if (segment->huge_size > SPARE_HUGE_ALLOWANCE * 3 / 4) {
    sys(munmap, segment, segment->huge_size);
    return;
  }
  segment->kind[slice_of(block)] = NO_BLOCK;
  lock(&__segments_lock);
  LIST_PUSH(spare_huge, segment);
  spare_huge_bytes += segment->huge_size;
  trim_spare_huge(SPARE_HUGE_ALLOWANCE);
  unlock(&__segments_lock);
}

void *__resize_huge(void *block, size_t size) {
  if (size > PTRDIFF_MAX / 2) return NULL;
  struct segment *segment = segment_of(block);
  size_t offset = (char *)block - (char *)segment, old = segment->huge_size;
  size_t new = align_up(offset + size, SLICE_SIZE);
  if (new <= old &&new >= old / 2) return block;
  if (!HAS_PAGES) return NULL;
  if (is_error(sys(mremap, segment, old, new, 0))) {
    // Move the pages to an aligned place. What is reserved beyond them is room to grow in place.
    struct segment *target = map_aligned(2 * new, 0);
    if (target)
      sys(munmap, (char *)target + new, new);
    else if (!(target = map_aligned(new, 0)))
      return NULL;
    if (is_error(sys(mremap, segment, old, new, MREMAP_MAYMOVE | MREMAP_FIXED, target))) {
      sys(munmap, target, new);
      return NULL;
    }
    segment = target;
  }
  segment->huge_size = new;
  return (char *)segment + offset;
}

bool __release_unused_memory(void) {
  lock(&__segments_lock);
  bool any = dirty_slices || spare_huge;
  purge_all();
  trim_spare_huge(0);
  unlock(&__segments_lock);
  return any;
}
