/* The attributes that declarations use. */
#ifndef _BITS_ATTRIBUTES_H
#define _BITS_ATTRIBUTES_H
#define __RCC_NORETURN __attribute__((__noreturn__))
#define __RCC_PURE __attribute__((__pure__))
#define __RCC_CONST __attribute__((__const__))
#define __RCC_MALLOC __attribute__((__malloc__))
#define __RCC_PRINTF(text, first) __attribute__((__format__(__printf__, text, first)))
#define __RCC_SCANF(text, first) __attribute__((__format__(__scanf__, text, first)))
#endif
