/* Opening and controlling files. */
#ifndef _FCNTL_H
#define _FCNTL_H
#include <bits/mode.h>
#include <sys/types.h>
#define O_RDONLY 0
#define O_WRONLY 01
#define O_RDWR 02
#define O_ACCMODE 03
#define O_CREAT 0100
#define O_EXCL 0200
#define O_NOCTTY 0400
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NDELAY 04000
#define O_NONBLOCK 04000
#define O_DSYNC 010000
#define O_ASYNC 020000
#define O_NOATIME 01000000
#define O_CLOEXEC 02000000
#define O_FSYNC 04010000
#define O_RSYNC 04010000
#define O_SYNC 04010000
#define O_PATH 010000000
#ifdef __aarch64__
#define O_DIRECTORY 040000
#define O_NOFOLLOW 0100000
#define O_DIRECT 0200000
#define O_TMPFILE 020040000
#else
#define O_DIRECT 040000
#define O_DIRECTORY 0200000
#define O_NOFOLLOW 0400000
#define O_TMPFILE 020200000
#endif
#define F_DUPFD 0
#define F_OK 0
#define F_RDLCK 0
#define F_ULOCK 0
#define SEEK_SET 0
#define POSIX_FADV_NORMAL 0
#define F_GETFD 1
#define F_LOCK 1
#define F_SEAL_SEAL 1
#define F_WRLCK 1
#define FD_CLOEXEC 1
#define SEEK_CUR 1
#define POSIX_FADV_RANDOM 1
#define X_OK 1
#define F_SEAL_SHRINK 2
#define F_SETFD 2
#define F_TLOCK 2
#define F_UNLCK 2
#define SEEK_END 2
#define POSIX_FADV_SEQUENTIAL 2
#define W_OK 2
#define F_GETFL 3
#define F_TEST 3
#define POSIX_FADV_WILLNEED 3
#define F_EXLCK 4
#define F_SEAL_GROW 4
#define F_SETFL 4
#define POSIX_FADV_DONTNEED 4
#define R_OK 4
#define F_GETLK 5
#define POSIX_FADV_NOREUSE 5
#define F_SETLK 6
#define F_SETLKW 7
#define F_SEAL_WRITE 8
#define F_SETOWN 8
#define F_SHLCK 8
#define F_GETOWN 9
#define F_SETSIG 10
#define F_GETSIG 11
#define F_SETOWN_EX 15
#define F_GETOWN_EX 16
#define F_SEAL_FUTURE_WRITE 16
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#define F_OFD_SETLKW 38
#define F_SETLEASE 1024
#define F_GETLEASE 1025
#define F_NOTIFY 1026
#define F_DUPFD_CLOEXEC 1030
#define F_SETPIPE_SZ 1031
#define F_GETPIPE_SZ 1032
#define F_ADD_SEALS 1033
#define F_GET_SEALS 1034
#define F_GET_RW_HINT 1035
#define F_SET_RW_HINT 1036
#define F_GET_FILE_RW_HINT 1037
#define F_SET_FILE_RW_HINT 1038
#define AT_FDCWD (-100)
#define AT_SYMLINK_NOFOLLOW 0x100
#define AT_REMOVEDIR 0x200
#define AT_EACCESS 0x200
#define AT_SYMLINK_FOLLOW 0x400
#define AT_NO_AUTOMOUNT 0x800
#define AT_EMPTY_PATH 0x1000
#define O_LARGEFILE 0
struct flock {
  short l_type, l_whence;
  off_t l_start, l_len;
  pid_t l_pid;
};
int open(const char *, int, ...), openat(int, const char *, int, ...), creat(const char *, mode_t);
int fcntl(int, int, ...), posix_fadvise(int, off_t, off_t, int), posix_fallocate(int, off_t, off_t);

#ifdef __RCC_BSD
#define LOCK_SH 1
#define LOCK_EX 2
#define LOCK_NB 4
#define LOCK_UN 8
#define FNDELAY O_NDELAY
#define FASYNC O_ASYNC
#endif
#ifdef __RCC_GNU
#define SYNC_FILE_RANGE_WAIT_BEFORE 1
#define SPLICE_F_MOVE 1
#define FALLOC_FL_KEEP_SIZE 1
#define SYNC_FILE_RANGE_WRITE 2
#define SPLICE_F_NONBLOCK 2
#define FALLOC_FL_PUNCH_HOLE 2
#define SYNC_FILE_RANGE_WAIT_AFTER 4
#define SPLICE_F_MORE 4
#define SYNC_FILE_RANGE_WRITE_AND_WAIT 7
#define SPLICE_F_GIFT 8
#define FALLOC_FL_ZERO_RANGE 16
int fallocate(int, int, off_t, off_t), sync_file_range(int, off_t, off_t, unsigned);
ssize_t splice(int, off_t *, int, off_t *, size_t, unsigned), readahead(int, off_t, size_t);
#endif
#if defined __RCC_GNU || defined _LARGEFILE64_SOURCE
int open64(const char *, int, ...), openat64(int, const char *, int, ...), fcntl64(int, int, ...);
#endif
#endif
