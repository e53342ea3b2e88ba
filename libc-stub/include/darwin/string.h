/* String handling (C17 7.24). */
#ifndef _STRING_H
#define _STRING_H
#include <bits/types.h>
#include <strings.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t) __RCC_PURE;
void *memchr(const void *, int, size_t) __RCC_PURE;
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *) __RCC_PURE;
int strncmp(const char *, const char *, size_t) __RCC_PURE;
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int) __RCC_PURE;
char *strrchr(const char *, int) __RCC_PURE;
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strstr(const char *, const char *);
char *strtok(char *, const char *);
char *strerror(int);
size_t strlen(const char *) __RCC_PURE;
void *memccpy(void *, const void *, int, size_t);
char *strdup(const char *);
char *strndup(const char *, size_t);
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
size_t strnlen(const char *, size_t) __RCC_PURE;
char *strtok_r(char *, const char *, char **);
char *strsignal(int);
int strerror_r(int, char *, size_t);
char *strsep(char **, const char *);
size_t strlcpy(char *, const char *, size_t);
size_t strlcat(char *, const char *, size_t);
void *memmem(const void *, size_t, const void *, size_t);
char *strcasestr(const char *, const char *);
char *strnstr(const char *, const char *, size_t);
void memset_pattern4(void *, const void *, size_t);
void memset_pattern8(void *, const void *, size_t);
void memset_pattern16(void *, const void *, size_t);
int timingsafe_bcmp(const void *, const void *, size_t);
#endif
