/* ISO C's string functions that are built from the primitives in copy.c and scan.c. */
#include "string/words.h"

size_t __strnlen(const char *text, size_t limit) {
  const char *end = memchr(text, 0, limit);
  return end ? (size_t)(end - text) : limit;
}

int __strncasecmp(const char *first, const char *second, size_t limit) {
  const u8 *a = (const u8 *)first, *b = (const u8 *)second;
  for (; limit; limit--, a++, b++) {
    int difference = *a == *b ? 0 : to_lower(*a) - to_lower(*b);
    if (difference || !*a) return difference;
  }
  return 0;
}

char *strrchr(const char *text, int byte) { return __memrchr(text, byte, strlen(text) + 1); }

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = __strnlen(from, size);
  memset(to + length, 0, size - length);
  return memcpy(to, from, length);
}

char *strcat(char *to, const char *from) {
  strcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  char *end = to + strlen(to);
  size_t length = __strnlen(from, limit);
  memcpy(end, from, length);
  end[length] = 0;
  return to;
}

/* Both locales collate by code point, which in UTF-8 is the order of the bytes. */
int strcoll(const char *a, const char *b) { return strcmp(a, b); }

size_t strxfrm(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  if (length < size) memcpy(to, from, length + 1);
  return length;
}

/* The length of the prefix whose bytes are all in `set`, or all outside it. */
ALWAYS_INLINE size_t span(const char *text, const char *set, bool inside) {
  union {
    bool has[256];
    u64 words[32];
  } members = {.words = {0}};
  for (const u8 *at = (const u8 *)set; *at; at++) members.has[*at] = true;
  members.has[0] = !inside;
  const u8 *at = (const u8 *)text;
  while (members.has[*at] == inside) at++;
  return at - (const u8 *)text;
}

size_t strspn(const char *text, const char *set) { return span(text, set, true); }

size_t strcspn(const char *text, const char *set) {
  if (!set[0] || !set[1]) return __strchrnul(text, set[0]) - text;
  return span(text, set, false);
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

static char *next_token(char *text, const char *separators, char **rest) {
  if (!text && !(text = *rest)) return NULL;
  text += strspn(text, separators);
  char *end = text + strcspn(text, separators);
  *rest = end + (*end != 0);
  if (end == text) return NULL;
  *end = 0;
  return text;
}
ALIAS(strtok_r, next_token);

char *strtok(char *text, const char *separators) {
  static char *rest;
  return next_token(text, separators, &rest);
}
