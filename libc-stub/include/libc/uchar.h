/* Unicode utilities (C17 7.28). */
#ifndef _UCHAR_H
#define _UCHAR_H
#include <bits/system.h>
typedef __SIZE_TYPE__ size_t;
typedef __mbstate_t mbstate_t;
typedef __CHAR16_TYPE__ char16_t;
typedef __CHAR32_TYPE__ char32_t;
size_t mbrtoc16(char16_t *, const char *, size_t, mbstate_t *),
    c16rtomb(char *, char16_t, mbstate_t *);
size_t mbrtoc32(char32_t *, const char *, size_t, mbstate_t *),
    c32rtomb(char *, char32_t, mbstate_t *);
#ifdef __RCC_C23
typedef unsigned char char8_t;
#endif
#endif
