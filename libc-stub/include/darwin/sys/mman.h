/* Mapping memory (POSIX). */
#ifndef _SYS_MMAN_H
#define _SYS_MMAN_H
#include <bits/types.h>
#define MAP_FAILED ((void *)-1)
#define PROT_NONE 0
#define PROT_READ 1
#define PROT_WRITE 2
#define PROT_EXEC 4
#define MAP_FILE 0
#define MAP_SHARED 1
#define MAP_PRIVATE 2
#define MAP_FIXED 16
#define MAP_ANONYMOUS 0x1000
#define MAP_ANON 0x1000
#define MAP_NORESERVE 64
#define MAP_32BIT 0x8000
#include <bits/advice.h>
#define MS_SYNC 16
#define POSIX_MADV_DONTNEED 4
#define MADV_DONTNEED 4
#define MADV_FREE 5
#define MADV_PAGEOUT 10
#define MAP_JIT 0x800

void *mmap(void *, size_t, int, int, int, off_t);
int munmap(void *, size_t);
int mprotect(void *, size_t, int);
int msync(void *, size_t, int);
int madvise(void *, size_t, int);
int posix_madvise(void *, size_t, int);
int mlock(const void *, size_t);
int munlock(const void *, size_t);
int mlockall(int);
int munlockall(void);
int mincore(const void *, size_t, char *);
int shm_open(const char *, int, ...);
int shm_unlink(const char *);
#endif
