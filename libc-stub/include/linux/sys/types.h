/* POSIX's data types, with glibc's sizes. */
#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H
#include <bits/types.h>
#include <bits/threads.h>
typedef long ssize_t, off_t, time_t, clock_t, suseconds_t, blkcnt_t;
typedef unsigned long dev_t, ino_t, fsblkcnt_t, fsfilcnt_t;
typedef int pid_t, clockid_t, key_t;
typedef unsigned mode_t, uid_t, gid_t, id_t, useconds_t;
typedef void *timer_t;
#ifdef __x86_64__
typedef long blksize_t;
typedef unsigned long nlink_t;
#else
typedef int blksize_t;
typedef unsigned nlink_t;
#endif
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;

typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;
typedef __mutex_t pthread_mutex_t;
typedef __cond_t pthread_cond_t;
typedef struct {
  size_t __stack_size, __guard_size;
  void *__stack;
  int __detached;
  long __reserved[3];
} pthread_attr_t;
typedef struct {
  short __type, __shared;
} pthread_mutexattr_t;
typedef struct {
  short __clock, __shared;
} pthread_condattr_t;
typedef struct {
  int __holders, __waiters, __writer;
  long __reserved[5];
} pthread_rwlock_t;
typedef struct {
  long __shared;
} pthread_rwlockattr_t;
typedef struct {
  unsigned __count, __inside, __round;
  unsigned long __arrivals, __reserved;
} pthread_barrier_t;
typedef struct {
  int __shared;
} pthread_barrierattr_t;

#ifdef __RCC_BSD
#include <endian.h>
#include <sys/select.h>
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, ushort, u_int16_t;
typedef unsigned u_int, uint, u_int32_t;
typedef unsigned long u_long, ulong, u_int64_t, u_quad_t;
typedef long quad_t, loff_t, register_t;
typedef char *caddr_t;
#endif
#if defined __RCC_GNU || defined _LARGEFILE64_SOURCE
typedef off_t off64_t;
typedef ino_t ino64_t;
#endif
#endif
