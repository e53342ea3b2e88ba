/* POSIX's limits. The compiler's header of this name includes it and gives ISO C's. */
#ifndef _LIMITS_H
#define _LIMITS_H
#include <features.h>
#define MB_LEN_MAX 16
#ifdef __RCC_POSIX
#define SSIZE_MAX __LONG_MAX__
#define PTHREAD_STACK_MIN 16384
#define PTHREAD_KEYS_MAX 128
#define NL_ARGMAX 64
#define PATH_MAX 4096
#define NAME_MAX 255
#define PIPE_BUF 4096
#define NGROUPS_MAX 65536
#define MAX_CANON 255
#define MAX_INPUT 255
#define HOST_NAME_MAX 64
#define LOGIN_NAME_MAX 256
#define TTY_NAME_MAX 32
#define LINE_MAX 2048
#define RE_DUP_MAX 32767
#define CHARCLASS_NAME_MAX 2048
#define SEM_VALUE_MAX 2147483647
#include <bits/posix-limits.h>
#define _POSIX_PIPE_BUF 512
#define _POSIX2_LINE_MAX 2048
#define _POSIX_ARG_MAX 4096
#define _POSIX_SEM_VALUE_MAX 32767
#define _POSIX_SSIZE_MAX 32767
#endif
#ifdef __RCC_XSI
#define IOV_MAX 1024
#define LONG_BIT 64
#define WORD_BIT 32
#define NZERO 20
#endif
#endif
