/* Reading directories. */
#ifndef _DIRENT_H
#define _DIRENT_H
#include <sys/types.h>
typedef struct __dirstream DIR;
struct dirent {
  ino_t d_ino;
  off_t d_off;
  unsigned short d_reclen;
  unsigned char d_type;
  char d_name[256];
};
#define d_fileno d_ino
#define _DIRENT_HAVE_D_TYPE
DIR *opendir(const char *), *fdopendir(int);
int closedir(DIR *), dirfd(DIR *);
struct dirent *readdir(DIR *);
int readdir_r(DIR *, struct dirent *, struct dirent **);
void rewinddir(DIR *), seekdir(DIR *, long);
long telldir(DIR *);
int alphasort(const struct dirent **, const struct dirent **);
int scandir(const char *, struct dirent ***, int (*)(const struct dirent *),
            int (*)(const struct dirent **, const struct dirent **));
#ifdef __RCC_BSD
#include <bits/dirent-types.h>
#define IFTODT(mode) ((mode) >> 12 & 15)
#define DTTOIF(type) ((type) << 12)
#endif
#ifdef __RCC_GNU
int versionsort(const struct dirent **, const struct dirent **);
#define dirent64 dirent
#define readdir64 readdir
#endif
#endif
