/* What the portable headers need to know about the system. */
#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H
#include <features.h>
typedef __SIZE_TYPE__ size_t;
typedef long __off_t;
typedef struct __locale *__locale_t;
typedef struct {
  int __state;
  unsigned __partial;
} __mbstate_t;
#ifndef NULL
#define NULL ((void *)0)
#endif
#define __RCC_LENGTH_64 "l"
#define __RCC_LENGTH_FAST16 "l"
#define __RCC_LENGTH_FAST32 "l"
#endif
