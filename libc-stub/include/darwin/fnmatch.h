/* Matching file names (POSIX). */
#ifndef _FNMATCH_H
#define _FNMATCH_H
#define FNM_NOMATCH 1
#define FNM_PATHNAME 2
#define FNM_FILE_NAME 2
#define FNM_NOESCAPE 1
#define FNM_PERIOD 4
#define FNM_LEADING_DIR 8
#define FNM_CASEFOLD 16

int fnmatch(const char *, const char *, int);
#endif
