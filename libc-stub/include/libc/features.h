/* Turns the program's feature-test macros into the levels that the other headers test. */
#ifndef _FEATURES_H
#define _FEATURES_H
#if defined _GNU_SOURCE
#define __RCC_GNU 1
#endif
#if defined __RCC_GNU || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE || \
    !(defined __STRICT_ANSI__ || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE ||               \
      defined _XOPEN_SOURCE)
#define __RCC_BSD 1
#endif
#if defined __RCC_BSD || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE ||                       \
    defined _XOPEN_SOURCE || defined _REENTRANT
#define __RCC_POSIX 1
#endif
#if defined __RCC_GNU || defined _XOPEN_SOURCE
#define __RCC_XSI 1
#endif
#if __STDC_VERSION__ > 201710L || defined __RCC_GNU || defined _ISOC2X_SOURCE ||                   \
    defined _ISOC23_SOURCE
#define __RCC_C23 1
#endif
#if __STDC_VERSION__ >= 201112L || defined __RCC_C23 || defined _ISOC11_SOURCE
#define __RCC_C11 1
#endif
#if __STDC_VERSION__ >= 199901L || defined __RCC_C11 || defined __RCC_POSIX ||                     \
    defined _ISOC99_SOURCE
#define __RCC_C99 1
#endif

#include <bits/attributes.h>
#endif
