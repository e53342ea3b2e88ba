/* Finding a byte or a difference, a word at a time. */
#include "string/words.h"

#ifdef __x86_64__
#include "string/x86_64/scan.h"
#else
size_t strlen(const char *text) {
  const word *at = word_at(text);
  u64 marks = zero_bytes(*at | bytes_before(text));
  while (!marks) marks = zero_bytes(*++at);
  return (const char *)at + first_marked(marks) - text;
}

char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }

void *memchr(const void *memory, int byte, size_t size) {
  if (!size) return NULL;
  const word *at = word_at(memory);
  u64 pattern = repeated(byte), marks = zero_bytes((*at ^ pattern) | bytes_before(memory));
  while (!marks) {
    if ((u64)++at - (u64)memory >= size) return NULL;
    marks = zero_bytes(*at ^ pattern);
  }
  char *found = (char *)at + first_marked(marks);
  return (u64)found - (u64)memory < size ? found : NULL;
}

char *__strchrnul(const char *text, int byte) {
  const word *at = word_at(text);
  u64 pattern = repeated(byte), skipped = bytes_before(text);
  u64 marks = zero_bytes(*at | skipped) | zero_bytes((*at ^ pattern) | skipped);
  while (!marks) at++, marks = zero_bytes(*at) | zero_bytes(*at ^ pattern);
  return (char *)at + first_marked(marks);
}

void *__memrchr(const void *memory, int byte, size_t size) {
  const u8 *start = memory, *end = start + size;
  u64 pattern = repeated(byte);
  while (end != start) {
    if ((u64)end % 8 == 0)
      while (end - start > 8 && !zero_bytes(*word_at(end - 8) ^ pattern)) end -= 8;
    if (*--end == (u8)byte) return (void *)end;
  }
  return NULL;
}

int memcmp(const void *first, const void *second, size_t size) {
  const u8 *a = first, *b = second;
#if FAST_UNALIGNED_ACCESS
  for (; size >= 8 && AT_64(a) == AT_64(b); size -= 8) a += 8, b += 8;
#else
  if (((u64)a | (u64)b) % 8 == 0)
    for (; size >= 8 && *(const word *)a == *(const word *)b; size -= 8) a += 8, b += 8;
#endif
  for (; size; size--, a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

int strncmp(const char *first, const char *second, size_t limit) {
  const u8 *a = (const u8 *)first, *b = (const u8 *)second;
  for (; limit; limit--, a++, b++) {
    if (*a != *b || !*a) return *a - *b;
    if (((u64)a | (u64)b) % 8) continue;
    // Skips equal words, and stops on the last byte of the last one.
    size_t equal = 0;
    while (limit - equal >= 8 && *word_at(a + equal) == *word_at(b + equal) &&
           !zero_bytes(*word_at(a + equal)))
      equal += 8;
    if (equal) equal--, a += equal, b += equal, limit -= equal;
  }
  return 0;
}

int strcmp(const char *first, const char *second) {
  const u8 *a = (const u8 *)first, *b = (const u8 *)second;
  if (((u64)a | (u64)b) % 8 == 0)
    while (*(const word *)a == *(const word *)b && !zero_bytes(*(const word *)a)) a += 8, b += 8;
  while (*a == *b && *a) a++, b++;
  return *a - *b;
}
#endif

char *strchr(const char *text, int byte) {
  char *found = __strchrnul(text, byte);
  return *found == (char)byte ? found : NULL;
}
