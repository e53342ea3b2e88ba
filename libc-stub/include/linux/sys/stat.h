/* File status, in the kernel's layout. */
#ifndef _SYS_STAT_H
#define _SYS_STAT_H
#include <bits/mode.h>
#include <bits/timespec.h>
#include <sys/types.h>
struct stat {
  dev_t st_dev;
  ino_t st_ino;
#ifdef __x86_64__
  nlink_t st_nlink;
  mode_t st_mode;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev;
#else
  mode_t st_mode;
  nlink_t st_nlink;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev, __padding;
#endif
  off_t st_size;
  blksize_t st_blksize;
  blkcnt_t st_blocks;
  struct timespec st_atim, st_mtim, st_ctim;
#ifdef __x86_64__
  long __reserved[3];
#else
  long __reserved[1];
#endif
};
#define st_atime st_atim.tv_sec
#define st_mtime st_mtim.tv_sec
#define st_ctime st_ctim.tv_sec
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISCHR(mode) (((mode) & S_IFMT) == S_IFCHR)
#define S_ISBLK(mode) (((mode) & S_IFMT) == S_IFBLK)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_ISFIFO(mode) (((mode) & S_IFMT) == S_IFIFO)
#define S_ISLNK(mode) (((mode) & S_IFMT) == S_IFLNK)
#define S_ISSOCK(mode) (((mode) & S_IFMT) == S_IFSOCK)
#define UTIME_NOW 0x3fffffff
#define UTIME_OMIT 0x3ffffffe

int stat(const char *, struct stat *), lstat(const char *, struct stat *);
int fstat(int, struct stat *), fstatat(int, const char *, struct stat *, int);
int chmod(const char *, mode_t), fchmod(int, mode_t), fchmodat(int, const char *, mode_t, int);
int mkdir(const char *, mode_t), mkdirat(int, const char *, mode_t);
int mkfifo(const char *, mode_t), mkfifoat(int, const char *, mode_t);
int mknod(const char *, mode_t, dev_t), mknodat(int, const char *, mode_t, dev_t);
int futimens(int, const struct timespec[2]),
    utimensat(int, const char *, const struct timespec[2], int);
mode_t umask(mode_t);
#ifdef __RCC_BSD
#define S_IREAD 0400
#define S_IWRITE 0200
#define S_IEXEC 0100
#define ACCESSPERMS 0777
#define ALLPERMS 07777
#define DEFFILEMODE 0666
#endif
#if defined __RCC_GNU || defined _LARGEFILE64_SOURCE
#define stat64 stat
#define lstat64 lstat
#define fstat64 fstat
#define fstatat64 fstatat
#endif
#endif
