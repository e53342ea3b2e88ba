/* Finding files by a pattern (POSIX). */
#ifndef _GLOB_H
#define _GLOB_H
#include <bits/types.h>
typedef struct {
  size_t gl_pathc;
  int gl_matchc;
  size_t gl_offs;
  int gl_flags;
  char **gl_pathv;
  void *__hooks[6];
} glob_t;
#define GLOB_ERR 4
#define GLOB_MARK 8
#define GLOB_NOSORT 32
#define GLOB_DOOFFS 2
#define GLOB_NOCHECK 16
#define GLOB_APPEND 1
#define GLOB_NOESCAPE 0x2000
#define GLOB_MAGCHAR 0x100
#define GLOB_BRACE 128
#define GLOB_NOMAGIC 0x200
#define GLOB_TILDE 0x800
#define GLOB_NOSPACE (-1)
#define GLOB_ABORTED (-2)
#define GLOB_NOMATCH (-3)

int glob(const char *, int, int (*)(const char *, int), glob_t *) __RCC_ON_INTEL("_glob$INODE64");
void globfree(glob_t *);
#endif
