/* The advice that madvise and posix_madvise take. */
#ifndef _BITS_ADVICE_H
#define _BITS_ADVICE_H
#define POSIX_MADV_NORMAL 0
#define MADV_NORMAL 0
#define MS_ASYNC 1
#define MCL_CURRENT 1
#define POSIX_MADV_RANDOM 1
#define MADV_RANDOM 1
#define MS_INVALIDATE 2
#define MCL_FUTURE 2
#define POSIX_MADV_SEQUENTIAL 2
#define MADV_SEQUENTIAL 2
#define POSIX_MADV_WILLNEED 3
#define MADV_WILLNEED 3
#endif
