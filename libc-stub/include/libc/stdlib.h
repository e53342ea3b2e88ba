/* General utilities (C17 7.22). */
#ifndef _STDLIB_H
#define _STDLIB_H
#include <bits/types.h>
typedef __WCHAR_TYPE__ wchar_t;
typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
size_t __ctype_get_mb_cur_max(void);
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

#include <bits/stdlib-c89.h>
void srand(unsigned);

#ifdef __RCC_C99
typedef struct {
  long long quot, rem;
} lldiv_t;
long long atoll(const char *);
float strtof(const char *, char **);
long double strtold(const char *, char **);
long long strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
long long llabs(long long) __RCC_CONST;
lldiv_t lldiv(long long, long long);
void _Exit(int) __RCC_NORETURN;
#endif

#ifdef __RCC_C11
void *aligned_alloc(size_t, size_t) __RCC_MALLOC;
int at_quick_exit(void (*)(void));
void quick_exit(int) __RCC_NORETURN;
#endif

#ifdef __RCC_C23
void free_sized(void *, size_t), free_aligned_sized(void *, size_t, size_t);
int strfromd(char *, size_t, const char *, double);
int strfromf(char *, size_t, const char *, float);
int strfroml(char *, size_t, const char *, long double);
#endif

#ifdef __RCC_POSIX
#include <bits/wait.h>
int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int), unsetenv(const char *), putenv(char *);
int mkstemp(char *);
char *mkdtemp(char *);
char *realpath(const char *, char *);
int getsubopt(char **, char *const *, char **);
int rand_r(unsigned *);
long random(void);
void srandom(unsigned);
char *initstate(unsigned, char *, size_t), *setstate(char *);
double drand48(void), erand48(unsigned short[3]);
long lrand48(void), nrand48(unsigned short[3]), mrand48(void), jrand48(unsigned short[3]);
void srand48(long), lcong48(unsigned short[7]);
unsigned short *seed48(unsigned short[3]);
int posix_openpt(int), grantpt(int), unlockpt(int);
char *ptsname(int);
#endif

#ifdef __RCC_BSD
#include <alloca.h>
#include <sys/types.h>
void *reallocarray(void *, size_t, size_t), *valloc(size_t);
int clearenv(void);
char *mktemp(char *);
int mkstemps(char *, int), mkostemp(char *, int), mkostemps(char *, int, int);
int getloadavg(double[], int);
int on_exit(void (*)(int, void *), void *);
unsigned arc4random(void), arc4random_uniform(unsigned);
void arc4random_buf(void *, size_t);
#endif

#ifdef __RCC_GNU
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
char *secure_getenv(const char *), *canonicalize_file_name(const char *);
int ptsname_r(int, char *, size_t), mkstemp64(char *);
float strtof_l(const char *, char **, __locale_t);
double strtod_l(const char *, char **, __locale_t);
long double strtold_l(const char *, char **, __locale_t);
#endif
#endif
