/* Substring search in linear time and constant space.
 *
 * A fast scan looks for the needle's first byte and compares. If that wastes more comparisons than
 * it advances, the search continues with Crochemore and Perrin's two-way algorithm. */
#include "string/words.h"
#ifdef __x86_64__
#include "string/x86_64/vector.h"
#endif

struct search {
  const u8 *haystack, *needle;
  /* For a C string, how much of it is known to precede the terminator; it is measured lazily. */
  size_t size, needle_size;
  bool terminated, fold_case;
};

ALWAYS_INLINE int byte_at(const struct search *search, const u8 *text, size_t i) {
  return search->fold_case ? to_lower(text[i]) : text[i];
}

static bool fits(struct search *search, size_t position) {
  size_t end = position + search->needle_size;
  // Measures well ahead, so that the vector loops seldom run out of text.
  if (search->terminated && end + 128 > search->size) {
    size_t wanted = end + 2048 + min_size(position, 8192);
    search->size += __strnlen((const char *)search->haystack + search->size, wanted - search->size);
    search->terminated = search->size == wanted;
  }
  return end <= search->size;
}

/* The start of the needle's greatest suffix under the order given by `sign`, and its period. */
static size_t greatest_suffix(const struct search *search, int sign, size_t *period) {
  size_t best = 0, rival = 1, matched = 0;
  *period = 1;
  while (rival + matched < search->needle_size) {
    int order = sign * (byte_at(search, search->needle, rival + matched) -
                        byte_at(search, search->needle, best + matched));
    if (order > 0) {
      best = rival++, matched = 0, *period = 1;
    } else if (order < 0) {
      rival += matched + 1, matched = 0, *period = rival - best;
    } else if (++matched == *period) {
      rival += matched, matched = 0;
    }
  }
  return best;
}

static void *two_way(struct search *search, size_t position) {
  const u8 *needle = search->needle;
  size_t size = search->needle_size, period, other_period;
  size_t split = greatest_suffix(search, 1, &period),
         other_split = greatest_suffix(search, -1, &other_period);
  if (other_split > split) split = other_split, period = other_period;

  size_t repeats = 0;
  while (repeats < split &&
         byte_at(search, needle, repeats) == byte_at(search, needle, repeats + period))
    repeats++;
  bool periodic = repeats == split;
  if (!periodic) period = max_size(split, size - split) + 1;

  // Compares the right part forward, then the left part backward. `known` bytes match already.
  for (size_t known = 0; fits(search, position);) {
    const u8 *window = search->haystack + position;
    size_t i = max_size(split, known);
    while (i < size && byte_at(search, needle, i) == byte_at(search, window, i)) i++;
    if (i < size) {
      position += i - split + 1, known = 0;
      continue;
    }
    for (i = split; i > known && byte_at(search, needle, i - 1) == byte_at(search, window, i - 1);)
      i--;
    if (i <= known) return (void *)window;
    position += period, known = periodic ? size - period : 0;
  }
  return NULL;
}

#ifdef __x86_64__
/* How many of `count` positions, in blocks of 64, lack the needle's first or its last byte. */
static size_t skip_blocks(const u8 *text, size_t count, const u8 *needle, size_t size) {
  size_t done = 0;
  __asm__("vpbroadcastb (%3), %%ymm2\n"
          "vpbroadcastb -1(%3,%4), %%ymm3\n"
          "1: vpcmpeqb (%1,%0), %%ymm2, %%ymm0\n"
          "vpcmpeqb (%2,%0), %%ymm3, %%ymm1\n"
          "vpand %%ymm1, %%ymm0, %%ymm0\n"
          "vpcmpeqb 32(%1,%0), %%ymm2, %%ymm1\n"
          "vpcmpeqb 32(%2,%0), %%ymm3, %%ymm4\n"
          "vpand %%ymm4, %%ymm1, %%ymm1\n"
          "vpor %%ymm1, %%ymm0, %%ymm0\n"
          "vpmovmskb %%ymm0, %%eax\n"
          "test %%eax, %%eax\n"
          "jnz 2f\n"
          "add $64, %0\n"
          "cmp %5, %0\n"
          "jb 1b\n"
          "2: vzeroupper"
          : "+&r"(done)
          : "r"(text), "r"(text + size - 1), "r"(needle), "r"(size), "r"(count & -64UL)
          : "rax", "xmm4", AVX_CLOBBERS);
  return done;
}
#endif

static void *find(struct search *search) {
  const u8 *haystack = search->haystack, *needle = search->needle;
  size_t size = search->needle_size, position = 0, wasted = 0;
  if (!size) return (void *)haystack;
  while (fits(search, position)) {
    size_t last = search->size - size;
    // Many positions at a time, skips those where the first or the last byte differs.
#if defined __x86_64__
    if (last - position >= 128 && cpu_has(CPU_AVX2))
      position += skip_blocks(haystack + position, last - position, needle, size);
    vector head = broadcast(needle[0]), tail = broadcast(needle[size - 1]);
    while (last >= 15) {
      // The final vector overlaps the one before.
      size_t at = min_size(position, last - 15);
      u32 marks = equal_bytes(AT_128(haystack + at), head) &
                  equal_bytes(AT_128(haystack + at + size - 1), tail);
      marks >>= position - at;
      position = marks ? position + __builtin_ctz(marks) : min_size(at + 16, last);
      if (marks || position == last) break;
    }
#elif FAST_UNALIGNED_ACCESS
    u64 head = repeated(needle[0]), tail = repeated(needle[size - 1]), marks = 0;
    for (; position + 8 <= last && !marks; position += marks ? first_marked(marks) : 8)
      marks = zero_bytes((AT_64(haystack + position) ^ head) |
                         (AT_64(haystack + position + size - 1) ^ tail));
#endif
    while (position < last && haystack[position] != needle[0]) position++;
    size_t i = 0;
    while (i < size && haystack[position + i] == needle[i]) i++;
    if (i == size) return (void *)(haystack + position);
    position++, wasted += i;
    if (wasted > 2 * position + 256) return two_way(search, position);
  }
  return NULL;
}

void *memmem(const void *haystack, size_t size, const void *needle, size_t needle_size) {
  return find(&(struct search){haystack, needle, size, needle_size, false, false});
}

char *strstr(const char *haystack, const char *needle) {
  if (!*needle) return (char *)haystack;
  haystack = strchr(haystack, *needle);
  if (!haystack) return NULL;
  // An early match should not pay for measuring what follows it.
  size_t matched = 1;
  while (needle[matched] && needle[matched] == haystack[matched]) matched++;
  if (!needle[matched]) return (char *)haystack;
  return find(&(struct search){(const u8 *)haystack + 1, (const u8 *)needle, 0, strlen(needle),
                               true, false});
}

char *strcasestr(const char *haystack, const char *needle) {
  if (!*needle) return (char *)haystack;
  return two_way(
      &(struct search){(const u8 *)haystack, (const u8 *)needle, 0, strlen(needle), true, true}, 0);
}
