/* The types that several headers share. */
#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H
#include <features.h>
typedef __SIZE_TYPE__ size_t;
typedef long ssize_t;
typedef long long off_t;
typedef long time_t;
typedef unsigned long clock_t;
typedef int pid_t;
typedef unsigned uid_t, gid_t, id_t, useconds_t;
typedef unsigned short mode_t;
typedef int dev_t;
typedef struct _xlocale *__locale_t;
#ifndef NULL
#define NULL ((void *)0)
#endif
#endif
