/* Regular expressions (POSIX). */
#ifndef _REGEX_H
#define _REGEX_H
#include <bits/types.h>
typedef off_t regoff_t;
typedef struct {
  int re_magic;
  size_t re_nsub;
  const char *re_endp;
  struct re_guts *re_g;
} regex_t;
typedef struct {
  regoff_t rm_so, rm_eo;
} regmatch_t;
#define REG_EXTENDED 1
#define REG_ICASE 2
#define REG_NEWLINE 8
#define REG_NOSUB 4
#define REG_NOTBOL 1
#define REG_NOTEOL 2
#define REG_STARTEND 4
#include <bits/regex-errors.h>

int regcomp(regex_t *, const char *, int);
int regexec(const regex_t *, const char *, size_t, regmatch_t *, int);
size_t regerror(int, const regex_t *, char *, size_t);
void regfree(regex_t *);
#endif
