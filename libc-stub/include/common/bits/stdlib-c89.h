/* The functions of C89's <stdlib.h>, which declares their types first. */
#ifndef _BITS_STDLIB_C89_H
#define _BITS_STDLIB_C89_H
double atof(const char *);
int atoi(const char *);
long atol(const char *);
double strtod(const char *, char **);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
int rand(void);
void *malloc(size_t) __RCC_MALLOC;
void *calloc(size_t, size_t) __RCC_MALLOC;
void *realloc(void *, size_t);
void free(void *);
void abort(void) __RCC_NORETURN;
void exit(int) __RCC_NORETURN;
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
int abs(int) __RCC_CONST;
long labs(long) __RCC_CONST;
div_t div(int, int);
ldiv_t ldiv(long, long);
int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);
#endif
