/* Facts about the machine. */
#ifndef _SYS_SYSCTL_H
#define _SYS_SYSCTL_H
#include <sys/types.h>
#define CTL_KERN 1
#define CTL_HW 6
#define KERN_OSTYPE 1
#define KERN_OSRELEASE 2
#define HW_MACHINE 1
#define HW_MODEL 2
#define HW_NCPU 3
#define HW_AVAILCPU 25
#define HW_MEMSIZE 24
#define HW_PAGESIZE 7

int sysctl(int *, u_int, void *, size_t *, void *, size_t);
int sysctlbyname(const char *, void *, size_t *, void *, size_t);
#endif
