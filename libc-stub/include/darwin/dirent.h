/* Reading folders (POSIX). */
#ifndef _DIRENT_H
#define _DIRENT_H
#include <sys/types.h>
typedef struct __directory DIR;
struct dirent {
  ino_t d_ino;
  unsigned long long d_seekoff;
  unsigned short d_reclen, d_namlen;
  unsigned char d_type;
  char d_name[1024];
};
#include <bits/dirent-types.h>

DIR *opendir(const char *) __RCC_ON_INTEL("_opendir$INODE64");
DIR *fdopendir(int) __RCC_ON_INTEL("_fdopendir$INODE64");
int closedir(DIR *);
int dirfd(DIR *);
struct dirent *readdir(DIR *) __RCC_ON_INTEL("_readdir$INODE64");
int readdir_r(DIR *, struct dirent *, struct dirent **) __RCC_ON_INTEL("_readdir_r$INODE64");
void rewinddir(DIR *) __RCC_ON_INTEL("_rewinddir$INODE64");
void seekdir(DIR *, long) __RCC_ON_INTEL("_seekdir$INODE64");
long telldir(DIR *) __RCC_ON_INTEL("_telldir$INODE64");
int alphasort(const struct dirent **, const struct dirent **) __RCC_ON_INTEL("_alphasort$INODE64");
int scandir(const char *, struct dirent ***, int (*)(const struct dirent *),
            int (*)(const struct dirent **, const struct dirent **))
    __RCC_ON_INTEL("_scandir$INODE64");
#endif
