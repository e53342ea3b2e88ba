/* What most headers begin with. */
#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H
#include <bits/system.h>
typedef __SIZE_TYPE__ size_t;
#ifndef NULL
#define NULL ((void *)0)
#endif
#endif
