/* The parts of a device number. */
#ifndef _SYS_SYSMACROS_H
#define _SYS_SYSMACROS_H
#define major(device) ((unsigned)((device) >> 8 & 0xfff | (unsigned long)(device) >> 32 & ~0xfffU))
#define minor(device) ((unsigned)((device) & 0xff | (unsigned long)(device) >> 12 & 0xffffff00))
#define makedev(major, minor)                                                                      \
  (((major) & 0xfffff000UL) << 32 | ((major) & 0xfffUL) << 8 | ((minor) & 0xffffff00UL) << 12 |    \
   (minor) & 0xffUL)
#endif
