/* What the portable headers need to know about the system, under reserved names. */
#ifndef _BITS_SYSTEM_H
#define _BITS_SYSTEM_H
#include <features.h>
#define __RCC_LENGTH_64 "ll"
#define __RCC_LENGTH_FAST16 "h"
#define __RCC_LENGTH_FAST32 ""
#endif
