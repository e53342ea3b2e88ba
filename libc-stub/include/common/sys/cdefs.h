/* The macros with which BSD's and glibc's headers bracket their declarations. */
#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H
#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#define __dead2 __attribute__((__noreturn__))
#define __P(parameters) parameters
#define __CONCAT(a, b) a##b
#define __STRING(text) #text
#endif
