/* Sorting and binary search.
 *
 * qsort is a merge sort: it makes few comparisons, has no bad case, and is stable, as glibc's is
 * and as many programs assume. Large elements are sorted through pointers. If there is no memory
 * for merging, it is a heapsort. */
#include "string/words.h"
#include <stdlib.h>

struct sorter {
  int (*plain)(const void *, const void *);
  int (*with_context)(const void *, const void *, void *);
  void *context;
  size_t size;
  char *scratch;
};

/* What a merge moves: aligned 32- or 64-bit values, pointers to the elements, or any bytes. */
enum shape { WORDS_32, WORDS_64, POINTERS, BYTES };
typedef u32 __attribute__((__may_alias__)) half_word;

ALWAYS_INLINE int compare(const struct sorter *sorter, const void *a, const void *b) {
  return sorter->plain ? sorter->plain(a, b) : sorter->with_context(a, b, sorter->context);
}

ALWAYS_INLINE int compare_shaped(const struct sorter *sorter, char *a, char *b, enum shape shape) {
  return shape == POINTERS ? compare(sorter, *(void **)a, *(void **)b) : compare(sorter, a, b);
}

ALWAYS_INLINE void move(char *to, const char *from, enum shape shape, size_t size) {
  if (shape == WORDS_32)
    *(half_word *)to = *(const half_word *)from;
  else if (shape == BYTES)
    memcpy(to, from, size);
  else
    *(word *)to = *(const word *)from;
}

/* Merges [start, middle) and [middle, end). The comparison sees elements in the array itself. */
ALWAYS_INLINE void merge(const struct sorter *sorter, char *start, char *middle, char *end,
                         enum shape shape, size_t size) {
  char *left = start, *right = middle, *out = sorter->scratch;
  // One comparison spares the merge of runs that are already in order.
  if ((size_t)(end - start) >= 8 * size &&
      compare_shaped(sorter, middle - size, middle, shape) <= 0)
    return;
  do {
    int order = compare_shaped(sorter, left, right, shape);
    // Without a branch, which random input would mispredict half the time.
    size_t takes_right = -(size_t)(order > 0);
    move(out, left + ((right - left) & takes_right), shape, size);
    out += size, right += size & takes_right, left += size & ~takes_right;
  } while (left < middle && right < end);
  for (; left < middle; left += size, out += size) move(out, left, shape, size);
  memcpy(start, sorter->scratch, out - sorter->scratch);
}

#define MERGE_SORT(name, shape, element_size)                                                      \
  static void name(const struct sorter *sorter, char *start, size_t count) {                       \
    size_t size = element_size, half = count / 2;                                                  \
    if (half > 1) name(sorter, start, half);                                                       \
    if (count - half > 1) name(sorter, start + half * size, count - half);                         \
    merge(sorter, start, start + half * size, start + count * size, shape, size);                  \
  }
MERGE_SORT(sort_words_32, WORDS_32, 4)
MERGE_SORT(sort_words_64, WORDS_64, 8)
MERGE_SORT(sort_pointers, POINTERS, 8)
MERGE_SORT(sort_bytes, BYTES, sorter->size)

/* Sorts pointers, then moves each element once, following the cycles of the permutation. */
static void sort_indirectly(const struct sorter *sorter, char *base, size_t count) {
  size_t size = sorter->size;
  char **sources = (char **)sorter->scratch + count, *saved = (char *)(sources + count);
  for (size_t i = 0; i < count; i++) sources[i] = base + i * size;
  sort_pointers(sorter, (char *)sources, count);
  for (size_t first = 0; first < count; first++) {
    char *origin = base + first * size;
    if (sources[first] == origin) continue;
    memcpy(saved, origin, size);
    for (size_t i = first;;) {
      char *source = sources[i];
      sources[i] = memcpy(base + i * size, source == origin ? saved : source, size);
      if (source == origin) break;
      i = (source - base) / size;
    }
  }
}

static void swap(char *a, char *b, size_t size) {
  while (size--) {
    char byte = *a;
    *a++ = *b, *b++ = byte;
  }
}

static void heapsort(const struct sorter *sorter, char *base, size_t count) {
  size_t size = sorter->size;
  for (size_t unheaped = count / 2; count > 1;) {
    if (unheaped)
      unheaped--;
    else
      swap(base, base + --count * size, size);
    for (size_t parent = unheaped, child; (child = 2 * parent + 1) < count; parent = child) {
      child +=
          child + 1 < count && compare(sorter, base + child * size, base + (child + 1) * size) < 0;
      if (compare(sorter, base + parent * size, base + child * size) >= 0) break;
      swap(base + parent * size, base + child * size, size);
    }
  }
}

static void sort(struct sorter *sorter, char *base, size_t count) {
  size_t size = sorter->size;
  if (count < 2 || !size) return;
  bool indirect = size > 32;
  size_t needed = indirect ? 2 * count * sizeof(char *) + size : count * size;
  u64 usual[128];
  int saved = errno;
  sorter->scratch = needed <= sizeof usual ? (char *)usual : malloc(needed);
  errno = saved;
  if (!sorter->scratch)
    heapsort(sorter, base, count);
  else if (indirect)
    sort_indirectly(sorter, base, count);
  else if (size == 4 && (u64)base % 4 == 0)
    sort_words_32(sorter, base, count);
  else if (size == 8 && (u64)base % 8 == 0)
    sort_words_64(sorter, base, count);
  else
    sort_bytes(sorter, base, count);
  if (needed > sizeof usual) free(sorter->scratch);
}

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  sort(&(struct sorter){.plain = compare, .size = size}, base, count);
}

void qsort_r(void *base, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context) {
  sort(&(struct sorter){.with_context = compare, .context = context, .size = size}, base, count);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
  for (size_t first = 0; first < count;) {
    size_t middle = first + (count - first) / 2;
    char *element = (char *)base + middle * size;
    int order = compare(key, element);
    if (!order) return element;
    if (order < 0)
      count = middle;
    else
      first = middle + 1;
  }
  return NULL;
}
