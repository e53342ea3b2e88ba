/* Finding a byte or a difference with vectors. No load crosses into a page that holds none of the
 * string: it is aligned, or has been checked. */
#include "string/x86_64/vector.h"

enum { PAGE = 4096, SHORT_SCAN = 128 };
enum target { NUL, BYTE, BYTE_OR_NUL };

ALWAYS_INLINE u32 marks_at(const char *at, enum target target, vector pattern) {
  vector bytes = AT_128(at);
  return (target == NUL ? 0 : equal_bytes(bytes, pattern)) |
         (target == BYTE ? 0 : equal_bytes(bytes, zeros()));
}

/* Skips 64-byte blocks up to one that has the target or reaches `end`. `test` leaves in ymm0 a zero
 * for each byte position at which either half has it. */
/* clang-format off */
#define SKIP_BLOCKS(test)                                                                          \
  __asm__(AVX_BROADCAST                                                                            \
          "vpxor %%xmm2, %%xmm2, %%xmm2\n"                                                         \
          "sub $64, %0\n"                                                                          \
          ".p2align 4\n"                                                                           \
          "1: add $64, %0\n"                                                                       \
          test                                                                                     \
          "vpcmpeqb %%ymm2, %%ymm0, %%ymm0\n"                                                      \
          "vpmovmskb %%ymm0, %%eax\n"                                                              \
          "test %%eax, %%eax\n"                                                                    \
          "jnz 2f\n"                                                                               \
          "cmp %1, %0\n"                                                                           \
          "jb 1b\n"                                                                                \
          "2: vzeroupper"                                                                          \
          : "+&r"(at) : "r"(end - 64), [byte] "r"(byte) : "rax", AVX_CLOBBERS)
/* clang-format on */
#define DIFFERENCES                                                                                \
  "vpxor (%0), %%ymm3, %%ymm0\nvpxor 32(%0), %%ymm3, %%ymm1\nvpminub %%ymm1, %%ymm0, %%ymm0\n"
#define WITH_NULS "vpminub (%0), %%ymm0, %%ymm0\nvpminub 32(%0), %%ymm0, %%ymm0\n"

/* At least 64 bytes before `at` have been searched. */
ALWAYS_INLINE char *find_far(const char *at, u64 end, enum target target, int byte) {
  if (cpu_has(CPU_AVX2)) {
    at = (const char *)((u64)at & -64UL);
    if (target == NUL) SKIP_BLOCKS("vmovdqa (%0), %%ymm0\nvpminub 32(%0), %%ymm0, %%ymm0\n");
    if (target == BYTE) SKIP_BLOCKS(DIFFERENCES);
    if (target == BYTE_OR_NUL) SKIP_BLOCKS(DIFFERENCES WITH_NULS);
  }
  for (vector pattern = broadcast(byte); (u64)at < end; at += 16) {
    u32 marks = marks_at(at, target, pattern);
    if (marks)
      return (u64)at + __builtin_ctz(marks) < end ? (char *)at + __builtin_ctz(marks) : NULL;
  }
  return NULL;
}

/* Apart, so that the short cases need no stack frame. */
static NOINLINE size_t far_length(const char *text, const char *at) {
  return find_far(at, -1, NUL, 0) - text;
}
static NOINLINE char *far_byte(const char *at, u64 end, int byte) {
  return find_far(at, end, BYTE, byte);
}
static NOINLINE char *far_byte_or_nul(const char *at, int byte) {
  return find_far(at, -1, BYTE_OR_NUL, byte);
}

/* The marks of the first bytes of a string: of 16, or of fewer at the end of a page. */
ALWAYS_INLINE u32 first_marks(const char *text, enum target target, vector pattern) {
  if (likely((u64)text % PAGE <= PAGE - 16)) return marks_at(text, target, pattern);
  return marks_at((const char *)((u64)text & -16UL), target, pattern) >> (u64)text % 16;
}

ALWAYS_INLINE const char *next_vector(const char *text) {
  return (const char *)((u64)text | 15) + 1;
}

size_t strlen(const char *text) {
  u32 marks = first_marks(text, NUL, zeros());
  if (marks) return __builtin_ctz(marks);
  const char *at = next_vector(text);
  for (const char *far = at + SHORT_SCAN; at != far; at += 16)
    if ((marks = marks_at(at, NUL, zeros()))) return at - text + __builtin_ctz(marks);
  return far_length(text, at);
}

/* Copies aligned blocks as it searches them. At least 64 bytes before `at` have been searched. */
static NOINLINE char *copy_far(char *to, const char *from, const char *at) {
  if (!cpu_has(CPU_AVX2)) return memcpy(to, from, far_length(from, at) + 1);
  at = (const char *)((u64)at & -64UL);
  memcpy(to, from, at - from);
  u64 distance = (u64)to - (u64)from;
  __asm__ volatile("vpxor %%xmm2, %%xmm2, %%xmm2\n"
                   "jmp 2f\n"
                   ".p2align 4\n"
                   "1: vmovdqu %%ymm0, (%0,%1)\n"
                   "vmovdqu %%ymm1, 32(%0,%1)\n"
                   "add $64, %0\n"
                   "2: vmovdqa (%0), %%ymm0\n"
                   "vmovdqa 32(%0), %%ymm1\n"
                   "vpminub %%ymm1, %%ymm0, %%ymm3\n"
                   "vpcmpeqb %%ymm2, %%ymm3, %%ymm3\n"
                   "vpmovmskb %%ymm3, %%eax\n"
                   "test %%eax, %%eax\n"
                   "jz 1b\n"
                   "vzeroupper"
                   : "+&r"(at)
                   : "r"(distance)
                   : "rax", AVX_CLOBBERS);
  u32 marks;
  while (!(marks = marks_at(at, NUL, zeros()))) at += 16;
  // The last 64 bytes overlap what has been copied.
  size_t last = at - from + __builtin_ctz(marks) + 1 - 64;
  for (int i = 0; i < 64; i += 16) AT_128(to + last + i) = AT_128(from + last + i);
  return to;
}

char *strcpy(char *to, const char *from) {
  u32 marks = first_marks(from, NUL, zeros());
  if (marks) return memcpy(to, from, __builtin_ctz(marks) + 1);
  const char *at = next_vector(from);
  for (const char *far = at + SHORT_SCAN; at != far; at += 16)
    if ((marks = marks_at(at, NUL, zeros())))
      return memcpy(to, from, at - from + __builtin_ctz(marks) + 1);
  return copy_far(to, from, at);
}

char *__strchrnul(const char *text, int byte) {
  vector pattern = broadcast(byte);
  u32 marks = first_marks(text, BYTE_OR_NUL, pattern);
  if (marks) return (char *)text + __builtin_ctz(marks);
  const char *at = next_vector(text);
  for (const char *far = at + SHORT_SCAN; at != far; at += 16)
    if ((marks = marks_at(at, BYTE_OR_NUL, pattern))) return (char *)at + __builtin_ctz(marks);
  return far_byte_or_nul(at, byte);
}

void *memchr(const void *memory, int byte, size_t size) {
  if (!size) return NULL;
  vector pattern = broadcast(byte);
  const char *start = memory, *at = start;
  u32 marks = first_marks(at, BYTE, pattern);
  while (!marks) {
    size_t done = (at = next_vector(at)) - start;
    if (done >= size) return NULL;
    if (done > SHORT_SCAN) return far_byte(at, (u64)start + min_size(size, PTRDIFF_MAX), byte);
    marks = marks_at(at, BYTE, pattern);
  }
  at += __builtin_ctz(marks);
  return (size_t)(at - start) < size ? (void *)at : NULL;
}

void *__memrchr(const void *memory, int byte, size_t size) {
  const char *start = memory;
  vector pattern = broadcast(byte);
  for (; size >= 16; size -= 16) {
    u32 marks = marks_at(start + size - 16, BYTE, pattern);
    if (marks) return (char *)start + size + 15 - __builtin_clz(marks);
  }
  while (size--)
    if (start[size] == (char)byte) return (char *)start + size;
  return NULL;
}

/* How many bytes, in whole blocks of 64 out of `size`, are equal; and with `until_nul` not zero. */
static NOINLINE size_t skip_equal(const u8 *a, const u8 *b, size_t size, bool until_nul) {
  size_t done = 0;
  if (!cpu_has(CPU_AVX2)) return 0;
  // Each byte of ymm0 is zero where the scan must stop. ymm3 hides zeros that do not count.
  __asm__(AVX_BROADCAST "vpxor %%xmm2, %%xmm2, %%xmm2\n"
                        ".p2align 4\n"
                        "1: vmovdqu (%1,%0), %%ymm0\n"
                        "vmovdqu 32(%1,%0), %%ymm1\n"
                        "vpcmpeqb (%2,%0), %%ymm0, %%ymm4\n"
                        "vpcmpeqb 32(%2,%0), %%ymm1, %%ymm5\n"
                        "vpminub %%ymm1, %%ymm0, %%ymm0\n"
                        "vpand %%ymm5, %%ymm4, %%ymm4\n"
                        "vpor %%ymm3, %%ymm0, %%ymm0\n"
                        "vpand %%ymm4, %%ymm0, %%ymm0\n"
                        "vpcmpeqb %%ymm2, %%ymm0, %%ymm0\n"
                        "vpmovmskb %%ymm0, %%eax\n"
                        "test %%eax, %%eax\n"
                        "jnz 2f\n"
                        "add $64, %0\n"
                        "cmp %3, %0\n"
                        "jb 1b\n"
                        "2: vzeroupper"
          : "+&r"(done)
          : "r"(a), "r"(b), "r"(size & -64UL), [byte] "r"(!until_nul)
          : "rax", "xmm4", "xmm5", AVX_CLOBBERS);
  return done;
}

ALWAYS_INLINE u32 different_bytes(const u8 *a, const u8 *b) {
  return equal_bytes(AT_128(a), AT_128(b)) ^ 0xffff;
}

/* `size` is at least 16. The last vector overlaps the one before. */
ALWAYS_INLINE int compare_vectors(const u8 *a, const u8 *b, size_t at, size_t size) {
  u32 marks;
  for (; at + 16 < size; at += 16)
    if ((marks = different_bytes(a + at, b + at))) return at += __builtin_ctz(marks), a[at] - b[at];
  at = size - 16;
  return (marks = different_bytes(a + at, b + at)) ? at += __builtin_ctz(marks), a[at] - b[at] : 0;
}

static NOINLINE int compare_far(const u8 *a, const u8 *b, size_t size) {
  return compare_vectors(a, b, different_bytes(a, b) ? 0 : skip_equal(a, b, size, false), size);
}

int memcmp(const void *first, const void *second, size_t size) {
  const u8 *a = first, *b = second;
  if (size > SHORT_SCAN) return compare_far(a, b, size);
  if (size >= 16) return compare_vectors(a, b, 0, size);
  if (likely(size && ((u64)a | (u64)b) % PAGE <= PAGE - 16)) {
    size_t at = __builtin_ctz(different_bytes(a, b) | 1U << (size - 1));
    return a[at] - b[at];
  }
  for (; size; size--, a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

ALWAYS_INLINE u32 stopping_bytes(const u8 *a, const u8 *b) {
  return different_bytes(a, b) | equal_bytes(AT_128(a), zeros());
}

/* Goes up to the nearer end of a page at a time. */
static NOINLINE int compare_strings_far(const u8 *a, const u8 *b, size_t limit) {
  for (size_t at = 0; at < limit;) {
    size_t end = min_size(limit, at + PAGE - max_size((u64)(a + at) % PAGE, (u64)(b + at) % PAGE));
    if (end - at >= 64) at += skip_equal(a + at, b + at, end - at, true);
    for (u32 marks; at + 16 <= end; at += 16)
      if ((marks = stopping_bytes(a + at, b + at)))
        return at += __builtin_ctz(marks), a[at] - b[at];
    for (; at < end; at++)
      if (a[at] != b[at] || !a[at]) return a[at] - b[at];
  }
  return 0;
}

ALWAYS_INLINE int compare_strings(const u8 *a, const u8 *b, size_t limit) {
  for (size_t done = 0;
       likely(done < SHORT_SCAN && (u64)a % PAGE <= PAGE - 16 && (u64)b % PAGE <= PAGE - 16);
       done += 16) {
    u32 marks = stopping_bytes(a, b);
    size_t at = __builtin_ctz(marks | 1U << 16);
    if (marks) return at < limit ? a[at] - b[at] : 0;
    if (limit <= 16) return 0;
    a += 16, b += 16;
    if (limit != SIZE_MAX) limit -= 16;
  }
  return compare_strings_far(a, b, limit);
}

int strcmp(const char *a, const char *b) {
  return compare_strings((const u8 *)a, (const u8 *)b, SIZE_MAX);
}
int strncmp(const char *a, const char *b, size_t limit) {
  return limit ? compare_strings((const u8 *)a, (const u8 *)b, limit) : 0;
}
