/* POSIX regular expressions. */
#ifndef _REGEX_H
#define _REGEX_H
#include <bits/types.h>
typedef int regoff_t;
typedef struct {
  struct __regex *__program;
  long __reserved[5];
  size_t re_nsub, __reserved_end;
} regex_t;
typedef struct {
  regoff_t rm_so, rm_eo;
} regmatch_t;
#define REG_EXTENDED 1
#define REG_ICASE 2
#define REG_NEWLINE 4
#define REG_NOSUB 8
#define REG_NOTBOL 1
#define REG_NOTEOL 2
#define REG_STARTEND 4
#define REG_NOERROR 0
#include <bits/regex-errors.h>
#define REG_EEND 14
#define REG_ESIZE 15
int regcomp(regex_t *, const char *, int);
int regexec(const regex_t *, const char *, size_t, regmatch_t[], int);
size_t regerror(int, const regex_t *, char *, size_t);
void regfree(regex_t *);
#endif
