/* Character handling (C17 7.4). In both locales only ASCII characters belong to a class. */
#ifndef _CTYPE_H
#define _CTYPE_H
#include <bits/system.h>
int isalnum(int), isalpha(int), iscntrl(int), isdigit(int), isgraph(int), islower(int),
    isprint(int), ispunct(int), isspace(int), isupper(int), isxdigit(int), tolower(int),
    toupper(int);

/* Indexed by the character plus 128, so that EOF and negative chars are safe. */
extern const unsigned short __ctype_classes[384];
#define __ctype_is(c, classes) ((__ctype_classes + 128)[(int)(c)] & (classes))
#define isupper(c) __ctype_is(c, 0x100)
#define islower(c) __ctype_is(c, 0x200)
#define isalpha(c) __ctype_is(c, 0x400)
#define isdigit(c) __ctype_is(c, 0x800)
#define isxdigit(c) __ctype_is(c, 0x1000)
#define isspace(c) __ctype_is(c, 0x2000)
#define isprint(c) __ctype_is(c, 0x4000)
#define isgraph(c) __ctype_is(c, 0x8000)
#define iscntrl(c) __ctype_is(c, 0x2)
#define ispunct(c) __ctype_is(c, 0x4)
#define isalnum(c) __ctype_is(c, 0x8)
#ifdef __RCC_C99
int isblank(int);
#define isblank(c) __ctype_is(c, 0x1)
#endif
#ifdef __RCC_POSIX
typedef __locale_t locale_t;
int isascii(int), toascii(int);
#define isascii(c) (((c) & ~0x7f) == 0)
#define toascii(c) ((c) & 0x7f)
#define _tolower(c) ((c) | 0x20)
#define _toupper(c) ((c) & ~0x20)
int isalnum_l(int, locale_t), isalpha_l(int, locale_t), isblank_l(int, locale_t),
    iscntrl_l(int, locale_t), isdigit_l(int, locale_t), isgraph_l(int, locale_t),
    islower_l(int, locale_t), isprint_l(int, locale_t), ispunct_l(int, locale_t),
    isspace_l(int, locale_t), isupper_l(int, locale_t), isxdigit_l(int, locale_t),
    tolower_l(int, locale_t), toupper_l(int, locale_t);
#endif
#endif
