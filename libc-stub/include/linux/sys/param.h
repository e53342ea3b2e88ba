/* BSD's assorted limits and macros. */
#ifndef _SYS_PARAM_H
#define _SYS_PARAM_H
#include <endian.h>
#include <limits.h>
#include <signal.h>
#include <sys/types.h>
#define NBBY 8
#define MAXPATHLEN 4096
#define MAXHOSTNAMELEN 64
#define MAXSYMLINKS 20
#define NOFILE 256
#define DEV_BSIZE 512
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#define howmany(n, unit) (((n) + (unit) - 1) / (unit))
#define roundup(n, unit) (howmany(n, unit) * (unit))
#define powerof2(n) (((n) & ((n) - 1)) == 0)
#define setbit(bytes, i) ((bytes)[(i) / 8] |= 1 << (i) % 8)
#define clrbit(bytes, i) ((bytes)[(i) / 8] &= ~(1 << (i) % 8))
#define isset(bytes, i) ((bytes)[(i) / 8] & 1 << (i) % 8)
#define isclr(bytes, i) (!isset(bytes, i))
#endif
