/* The allocator's interface and its small blocks; heap.h describes the layout.
 *
 * Allocating and freeing a small block is a pop or a push on the thread's own list. Blocks move
 * between those lists and their spans in batches, under a lock per size class. */
#include "malloc/heap.h"
#include <malloc.h>
#include <string.h>

/* Classes step by 16 bytes up to 256, then by a quarter of each power of two. */
#define CLASS_SIZE(c) ((c) <= 16 ? 16 * (c) : (5 + ((c) + 3) % 4) << (((c) + 7) / 4))
#define CACHE_LIMIT(c) (CLASS_SIZE(c) <= 128 ? 256 : 2 + 32768 / CLASS_SIZE(c))
#define FOUR(f, c) f(c), f(c + 1), f(c + 2), f(c + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, c + 4), FOUR(f, c + 8), FOUR(f, c + 12)
#define BY_CLASS(f) {0, SIXTEEN(f, 1), SIXTEEN(f, 17), SIXTEEN(f, 33)}
static const u32 class_size[CLASSES + 1] = BY_CLASS(CLASS_SIZE);
static const u32 cache_limit[CLASSES + 1] = BY_CLASS(CACHE_LIMIT);

ALWAYS_INLINE size_t class_of(size_t size) {
  if (likely(size <= 256)) return (size + 15) / 16 + !size;
  size_t top_bit = 63 - __builtin_clzl(size - 1);
  return 4 * top_bit - 19 + ((size - 1) >> (top_bit - 2));
}

static _Thread_local struct bin {
  struct free_block *first;
  u32 count;
} cache[CLASSES + 1];

static struct pool {
  _Alignas(64) int lock;
  struct span *spans;
} pools[CLASSES + 1];

/* A free block's tag depends on a random number, so live data has no reason to match it. */
extern u64 __stack_chk_guard;
ALWAYS_INLINE u64 free_tag(const void *block) { return ~__stack_chk_guard ^ (u64)block; }

static bool has_blocks(const struct span *span) { return span->returned || span->fresh_blocks; }

/* Returns the first `count` blocks of the thread's list to their spans. */
static NOINLINE void drain(size_t class, size_t count) {
  struct bin *bin = &cache[class];
  struct pool *pool = &pools[class];
  lock(&pool->lock);
  for (bin->count -= count; count; count--) {
    struct free_block *block = bin->first;
    struct span *span = span_of(block);
    bin->first = block->next;
    if (!has_blocks(span)) LIST_PUSH(pool->spans, span);
    block->next = span->returned;
    span->returned = block;
    if (--span->used_blocks == 0) {
      LIST_REMOVE(pool->spans, span);
      __free_span(block);
    }
  }
  unlock(&pool->lock);
}

static void release_thread_cache(void) {
  for (size_t class = 1; class <= CLASSES; class ++)
    if (cache[class].count) drain(class, cache[class].count);
}

static void at_fork(enum fork_stage stage) {
  for (size_t class = 1; class <= CLASSES + 1; class ++) {
    int *word = class <= CLASSES ? &pools[class].lock : &__segments_lock;
    if (stage == BEFORE_FORK)
      lock(word);
    else
      unlock(word);
  }
}

static void install_hooks(void) {
  if (__libc.heap_at_fork) return;
  __libc.release_thread_cache = release_thread_cache;
  __libc.heap_at_fork = at_fork;
}

static struct span *new_span(size_t class) {
  size_t size = class_size[class], slices = align_up(4 * size, SLICE_SIZE) / SLICE_SIZE;
  bool zeroed;
  char *start = __allocate_span(slices, class, &zeroed);
  if (!start) return NULL;
  struct span *span = span_of(start);
  span->fresh = start;
  span->fresh_blocks = slices * SLICE_SIZE / size;
  LIST_PUSH(pools[class].spans, span);
  return span;
}

/* Moves up to `wanted` blocks from the span to the end of a list, and returns how many. */
static size_t take_blocks(struct span *span, size_t size, size_t wanted, struct free_block ***end) {
  struct free_block **link = *end;
  size_t taken = 0;
  if (span->returned) {
    struct free_block *block = *link = span->returned;
    for (; block && taken < wanted; taken++) link = &block->next, block = block->next;
    span->returned = block;
  } else {
    // At most a page ahead, so that a small program touches little memory.
    taken = min_size(min_size(wanted, span->fresh_blocks), 1 + 4095 / size);
    char *fresh = span->fresh;
    for (size_t i = 0; i < taken; i++, fresh += size) {
      struct free_block *block = *link = (struct free_block *)fresh;
      link = &block->next;
    }
    span->fresh = fresh;
    span->fresh_blocks -= taken;
  }
  span->used_blocks += taken;
  *end = link;
  return taken;
}

ALWAYS_INLINE void *pop(struct bin *bin) {
  struct free_block *block = bin->first;
  bin->first = block->next;
  bin->count--;
  block->tag = 0;
  return block;
}

static NOINLINE void *refill_and_pop(size_t class) {
  struct bin *bin = &cache[class];
  struct pool *pool = &pools[class];
  struct free_block **end = &bin->first;
  size_t wanted = cache_limit[class] / 2;
  install_hooks();
  lock(&pool->lock);
  for (struct span *span = pool->spans ? pool->spans : new_span(class); span && bin->count < wanted;
       span = pool->spans) {
    bin->count += take_blocks(span, class_size[class], wanted - bin->count, &end);
    if (has_blocks(span)) break;
    LIST_REMOVE(pool->spans, span);
  }
  *end = NULL;
  unlock(&pool->lock);
  return bin->first ? pop(bin) : fail_null(ENOMEM);
}

static NOINLINE void *allocate_big(size_t size, size_t alignment, bool zero) {
  bool zeroed;
  install_hooks();
  void *block = size <= LARGEST_LARGE && alignment <= SLICE_SIZE
                    ? __allocate_span(align_up(size, SLICE_SIZE) / SLICE_SIZE, LARGE, &zeroed)
                    : __allocate_huge(size, alignment, &zeroed);
  if (!block) return fail_null(ENOMEM);
  return zero && !zeroed ? memset(block, 0, size) : block;
}

ALWAYS_INLINE void *allocate(size_t size) {
  if (unlikely(size > LARGEST_SMALL)) return allocate_big(size, 0, false);
  size_t class = class_of(size);
  struct bin *bin = &cache[class];
  return likely(bin->first) ? pop(bin) : refill_and_pop(class);
}

static NORETURN void reject(void) { __fatal("free(): double free or invalid pointer\n"); }

static NOINLINE void free_big(void *block, unsigned kind) {
  if (kind == HUGE && (u64)block % 4096 == 0)
    __free_huge(block);
  else if (kind == LARGE && (u64)block % SLICE_SIZE == 0)
    __free_span(block);
  else
    reject();
}

void *malloc(size_t size) { return allocate(size); }

void free(void *pointer) {
  struct free_block *block = pointer;
  if (!block) return;
  size_t class = kind_of(block);
  if (unlikely(class - 1 >= CLASSES)) return free_big(block, class);
  u64 tag = free_tag(block);
  if (unlikely((u64)block % 16 || block->tag == tag)) reject();
  struct bin *bin = &cache[class];
  block->next = bin->first;
  block->tag = tag;
  bin->first = block;
  if (unlikely(++bin->count > cache_limit[class])) drain(class, bin->count / 2);
}

void *calloc(size_t count, size_t each) {
  size_t size;
  if (__builtin_mul_overflow(count, each, &size)) return fail_null(ENOMEM);
  if (size > LARGEST_SMALL) return allocate_big(size, 0, true);
  void *block = allocate(size);
  return block ? memset(block, 0, size) : NULL;
}

static size_t usable_size(void *block) {
  if (!block) return 0;
  unsigned kind = kind_of(block);
  if (kind == HUGE) return (char *)segment_of(block) + segment_of(block)->huge_size - (char *)block;
  if (kind == LARGE) return (size_t)span_of(block)->slices * SLICE_SIZE;
  if (kind == NO_BLOCK || ((struct free_block *)block)->tag == free_tag(block)) reject();
  return class_size[kind];
}
ALIAS(malloc_usable_size, usable_size);

void *realloc(void *block, size_t size) {
  if (!block) return allocate(size);
  if (!size) {
    free(block);
    return NULL;
  }
  size_t old = usable_size(block);
  unsigned kind = kind_of(block);
  void *resized = NULL;
  if (kind <= CLASSES)
    resized = size <= old && size + 16 > old / 2 ? block : NULL;
  else if (kind == LARGE && size > LARGEST_SMALL / 2 && size <= LARGEST_LARGE)
    resized = __resize_large(block, size);
  else if (kind == HUGE && size > LARGEST_LARGE / 2)
    resized = __resize_huge(block, size);
  if (resized) return resized;

  // A block that has grown by a little is likely to again.
  bool creeps = size > old && size < old + old / 2 && old >= 1024 && kind <= CLASSES;
  if (!(resized = allocate(creeps ? old + old * 3 / 4 : size))) return size <= old ? block : NULL;
  memcpy(resized, block, min_size(old, size));
  free(block);
  return resized;
}

/* `alignment` is a power of two. Spans are aligned to slices, and the class of a multiple of the
 * alignment is a multiple of it too, so small blocks need only be rounded up. */
static void *allocate_aligned(size_t alignment, size_t size) {
  size = max_size(size, 1);
  if (alignment > SLICE_SIZE || size > LARGEST_SMALL) return allocate_big(size, alignment, false);
  return allocate(align_up(size, alignment));
}

static bool is_power_of_two(size_t n) { return n && !(n & (n - 1)); }

void *aligned_alloc(size_t alignment, size_t size) {
  return is_power_of_two(alignment) ? allocate_aligned(alignment, size) : fail_null(EINVAL);
}

void *memalign(size_t alignment, size_t size) {
  if (alignment > PTRDIFF_MAX) return fail_null(EINVAL);
  return allocate_aligned(alignment < 2 ? 1 : 2UL << (63 - __builtin_clzl(alignment - 1)), size);
}

void *valloc(size_t size) { return allocate_aligned(__libc.page_size, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (!is_power_of_two(alignment) || alignment < sizeof(void *)) return EINVAL;
  void *block = allocate_aligned(alignment, size);
  if (block) *result = block;
  return block ? 0 : ENOMEM;
}

int malloc_trim(UNUSED size_t keep) {
  release_thread_cache();
  return __release_unused_memory();
}
