/* What the portable headers need to know about the system, under reserved names. */
#ifndef _BITS_SYSTEM_H
#define _BITS_SYSTEM_H
#include <features.h>
typedef long __off_t;
typedef struct __locale *__locale_t;
typedef struct {
  int __state;
  unsigned __partial;
} __mbstate_t;
#define __RCC_LENGTH_64 "l"
#define __RCC_LENGTH_FAST16 "l"
#define __RCC_LENGTH_FAST32 "l"
#endif
