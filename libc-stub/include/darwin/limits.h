/* The limits of POSIX. The compiler's header of this name adds those of C. */
#ifndef _LIMITS_H
#define _LIMITS_H
#define MB_LEN_MAX 6
#define SSIZE_MAX 0x7fffffffffffffffL
#define PTHREAD_KEYS_MAX 512
#define NL_ARGMAX 9
#define PATH_MAX 1024
#define NAME_MAX 255
#define PIPE_BUF 0x200
#define NGROUPS_MAX 16
#define MAX_CANON 1024
#define MAX_INPUT 1024
#define LINE_MAX 2048
#define RE_DUP_MAX 255
#define CHARCLASS_NAME_MAX 14
#define SEM_VALUE_MAX 0x7fff
#include <bits/posix-limits.h>
#define _POSIX_PIPE_BUF 0x200
#define _POSIX2_LINE_MAX 2048
#define _POSIX_ARG_MAX 0x1000
#define _POSIX_SEM_VALUE_MAX 0x7fff
#define _POSIX_SSIZE_MAX 0x7fff
#define IOV_MAX 1024
#define LONG_BIT 64
#define WORD_BIT 32
#define NZERO 20
#define OPEN_MAX 10240
#define CHILD_MAX 266
#ifdef __x86_64__
#define PTHREAD_STACK_MIN 0x2000
#else
#define PTHREAD_STACK_MIN 0x4000
#endif
#endif
