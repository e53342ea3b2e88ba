/* String handling (C17 7.24). */
#ifndef _STRING_H
#define _STRING_H
#include <bits/types.h>
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t) __RCC_PURE;
void *memchr(const void *, int, size_t) __RCC_PURE;
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *) __RCC_PURE;
int strncmp(const char *, const char *, size_t) __RCC_PURE;
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int) __RCC_PURE;
char *strrchr(const char *, int) __RCC_PURE;
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
char *strpbrk(const char *, const char *), *strstr(const char *, const char *);
char *strtok(char *, const char *);
char *strerror(int);
size_t strlen(const char *) __RCC_PURE;

#if defined __RCC_POSIX || defined __RCC_C23
void *memccpy(void *, const void *, int, size_t);
char *strdup(const char *), *strndup(const char *, size_t);
#endif
#ifdef __RCC_C23
void *memset_explicit(void *, int, size_t);
#endif

#ifdef __RCC_POSIX
typedef __locale_t locale_t;
char *stpcpy(char *, const char *), *stpncpy(char *, const char *, size_t);
size_t strnlen(const char *, size_t) __RCC_PURE;
char *strtok_r(char *, const char *, char **);
char *strsignal(int), *strerror_l(int, locale_t);
int strcoll_l(const char *, const char *, locale_t);
size_t strxfrm_l(char *, const char *, size_t, locale_t);
#ifdef __RCC_GNU
char *strerror_r(int, char *, size_t);
#else
int strerror_r(int, char *, size_t) __asm__("__xpg_strerror_r");
#endif
#endif

#ifdef __RCC_BSD
#include <strings.h>
char *strsep(char **, const char *);
void explicit_bzero(void *, size_t);
size_t strlcpy(char *, const char *, size_t), strlcat(char *, const char *, size_t);
void *memmem(const void *, size_t, const void *, size_t);
void *mempcpy(void *, const void *, size_t);
char *strchrnul(const char *, int), *strcasestr(const char *, const char *);
#endif

#ifdef __RCC_GNU
void *memrchr(const void *, int, size_t), *rawmemchr(const void *, int);
int strverscmp(const char *, const char *);
#ifndef basename
char *basename(const char *);
#endif
#define strndupa(text, limit)                                                                      \
  __extension__({                                                                                  \
    const char *__text = (text);                                                                   \
    size_t __length = strnlen(__text, limit);                                                      \
    char *__copy = __builtin_alloca(__length + 1);                                                 \
    __copy[__length] = 0;                                                                          \
    (char *)memcpy(__copy, __text, __length);                                                      \
  })
#define strdupa(text) strndupa(text, (size_t)-1)
#endif
#endif
