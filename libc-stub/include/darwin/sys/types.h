/* System types (POSIX). */
#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H
#include <bits/threads.h>
#include <bits/types.h>
#include <machine/endian.h>
#include <stdint.h>
#include <sys/cdefs.h>
#include <sys/select.h>
typedef unsigned long long ino_t;
typedef unsigned short nlink_t;
typedef long long blkcnt_t;
typedef int blksize_t, key_t;
typedef unsigned fsblkcnt_t, fsfilcnt_t, in_addr_t;
typedef unsigned short in_port_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, ushort, u_int16_t;
typedef unsigned u_int, uint, u_int32_t;
typedef unsigned long u_long;
typedef unsigned long long u_int64_t, u_quad_t;
typedef long long quad_t;
typedef char *caddr_t;
typedef unsigned char uuid_t[16];
#define major(device) ((int)((unsigned)(device) >> 24 & 0xff))
#define minor(device) ((int)((device) & 0xffffff))
#define makedev(high, low) ((dev_t)((high) << 24 | (low)))
#endif
