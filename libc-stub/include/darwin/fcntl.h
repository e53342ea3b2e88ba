/* Opening and controlling files (POSIX). */
#ifndef _FCNTL_H
#define _FCNTL_H
#include <bits/time.h>
#include <sys/stat.h>
struct flock {
  off_t l_start, l_len;
  pid_t l_pid;
  short l_type, l_whence;
};
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_ACCMODE 3
#define O_CREAT 0x200
#define O_EXCL 0x800
#define O_NOCTTY 0x20000
#define O_TRUNC 0x400
#define O_APPEND 8
#define O_NDELAY 4
#define O_NONBLOCK 4
#define O_DSYNC 0x400000
#define O_ASYNC 64
#define O_CLOEXEC 0x1000000
#define O_FSYNC 128
#define O_SYNC 128
#define O_DIRECTORY 0x100000
#define O_NOFOLLOW 0x100
#define F_DUPFD 0
#define F_OK 0
#define F_RDLCK 1
#define F_ULOCK 0
#define SEEK_SET 0
#define F_GETFD 1
#define F_LOCK 1
#define F_WRLCK 3
#define FD_CLOEXEC 1
#define SEEK_CUR 1
#define X_OK 1
#define F_SETFD 2
#define F_TLOCK 2
#define F_UNLCK 2
#define SEEK_END 2
#define W_OK 2
#define F_GETFL 3
#define F_TEST 3
#define F_SETFL 4
#define R_OK 4
#define F_GETLK 7
#define F_SETLK 8
#define F_SETLKW 9
#define F_SETOWN 6
#define F_GETOWN 5
#define F_OFD_GETLK 92
#define F_OFD_SETLK 90
#define F_OFD_SETLKW 91
#define F_SETLEASE 106
#define F_GETLEASE 107
#define F_DUPFD_CLOEXEC 67
#define AT_FDCWD (-2)
#define AT_SYMLINK_NOFOLLOW 32
#define AT_REMOVEDIR 128
#define AT_EACCESS 16
#define AT_SYMLINK_FOLLOW 64
#define LOCK_SH 1
#define LOCK_EX 2
#define LOCK_NB 4
#define LOCK_UN 8
#define FNDELAY 4
#define FASYNC 64
#define O_SHLOCK 16
#define O_EXLOCK 32
#define O_EVTONLY 0x8000
#define O_SYMLINK 0x200000
#define F_FULLFSYNC 51
#define F_NOCACHE 48
#define F_GETPATH 50
#define F_RDAHEAD 45

int flock(int, int);
int open(const char *, int, ...);
int openat(int, const char *, int, ...);
int creat(const char *, mode_t);
int fcntl(int, int, ...);
#endif
