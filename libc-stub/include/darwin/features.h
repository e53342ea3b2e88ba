/* What the portable headers ask of the system. macOS declares everything in every mode. */
#ifndef _FEATURES_H
#define _FEATURES_H
#define __RCC_BSD 1
#define __RCC_POSIX 1
#define __RCC_XSI 1
#define __RCC_C11 1
#define __RCC_C99 1
#include <bits/attributes.h>
/* On x86-64 the plain name of some functions is that of an older version. */
#ifdef __x86_64__
#define __RCC_ON_INTEL(name) __asm__(name)
#else
#define __RCC_ON_INTEL(name)
#endif
#endif
