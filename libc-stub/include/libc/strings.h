/* The BSD string functions. */
#ifndef _STRINGS_H
#define _STRINGS_H
#include <bits/types.h>
typedef __locale_t locale_t;
int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t);
int strcasecmp_l(const char *, const char *, locale_t);
int strncasecmp_l(const char *, const char *, size_t, locale_t);
int ffs(int);
#if defined __RCC_BSD || _POSIX_C_SOURCE - 0 < 200809L
int ffsl(long), ffsll(long long);
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t), bzero(void *, size_t);
char *index(const char *, int), *rindex(const char *, int);
#endif
#endif
