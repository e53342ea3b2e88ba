/* The status of files (POSIX). */
#ifndef _SYS_STAT_H
#define _SYS_STAT_H
#include <bits/time.h>
#include <sys/types.h>
struct stat {
  dev_t st_dev;
  mode_t st_mode;
  nlink_t st_nlink;
  ino_t st_ino;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev;
  struct timespec st_atimespec, st_mtimespec, st_ctimespec, st_birthtimespec;
  off_t st_size;
  blkcnt_t st_blocks;
  blksize_t st_blksize;
  unsigned st_flags, st_gen;
  int st_lspare;
  long long st_qspare[2];
};
#define st_atime st_atimespec.tv_sec
#define st_mtime st_mtimespec.tv_sec
#define st_ctime st_ctimespec.tv_sec
#define st_birthtime st_birthtimespec.tv_sec
#define S_ISBLK(mode) (((mode) & S_IFMT) == S_IFBLK)
#define S_ISCHR(mode) (((mode) & S_IFMT) == S_IFCHR)
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISFIFO(mode) (((mode) & S_IFMT) == S_IFIFO)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_ISLNK(mode) (((mode) & S_IFMT) == S_IFLNK)
#define S_ISSOCK(mode) (((mode) & S_IFMT) == S_IFSOCK)
#include <bits/mode.h>
#define UTIME_NOW (-1)
#define UTIME_OMIT (-2)
#define S_IREAD 0400
#define S_IWRITE 0200
#define S_IEXEC 0100
#define ACCESSPERMS 0777
#define ALLPERMS 07777
#define DEFFILEMODE 0666

int stat(const char *, struct stat *) __RCC_ON_INTEL("_stat$INODE64");
int lstat(const char *, struct stat *) __RCC_ON_INTEL("_lstat$INODE64");
int fstat(int, struct stat *) __RCC_ON_INTEL("_fstat$INODE64");
int fstatat(int, const char *, struct stat *, int) __RCC_ON_INTEL("_fstatat$INODE64");
int chmod(const char *, mode_t);
int fchmod(int, mode_t);
int fchmodat(int, const char *, mode_t, int);
int mkdir(const char *, mode_t);
int mkdirat(int, const char *, mode_t);
int mkfifo(const char *, mode_t);
int mknod(const char *, mode_t, dev_t);
int futimens(int, const struct timespec *);
int utimensat(int, const char *, const struct timespec *, int);
mode_t umask(mode_t);
int chflags(const char *, unsigned);
int fchflags(int, unsigned);
int lchmod(const char *, mode_t);
#endif
