/* General utilities (C17 7.22). */
#ifndef _STDLIB_H
#define _STDLIB_H
#include <Availability.h>
#include <alloca.h>
#include <stdint.h>
#include <sys/wait.h>
typedef __WCHAR_TYPE__ wchar_t;
typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
typedef struct {
  long long quot, rem;
} lldiv_t;
extern int __mb_cur_max;
#define MB_CUR_MAX __mb_cur_max
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff

#include <bits/stdlib-c89.h>
void srand(unsigned int);
long long atoll(const char *);
float strtof(const char *, char **);
long double strtold(const char *, char **);
long long strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
long long llabs(long long) __RCC_CONST;
lldiv_t lldiv(long long, long long);
void _Exit(int) __RCC_NORETURN;
void *aligned_alloc(size_t, size_t) __RCC_MALLOC;
int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
int mkstemp(char *);
char *mkdtemp(char *);
char *realpath(const char *, char *) __asm__("_realpath$DARWIN_EXTSN");
int getsubopt(char **, char *const *, char **);
int rand_r(unsigned int *);
long random(void);
void srandom(unsigned int);
void srandomdev(void);
void sranddev(void);
char *initstate(unsigned int, char *, size_t);
char *setstate(const char *);
double drand48(void);
double erand48(unsigned short *);
long lrand48(void);
long nrand48(unsigned short *);
long mrand48(void);
long jrand48(unsigned short *);
void srand48(long);
void lcong48(unsigned short *);
unsigned short *seed48(unsigned short *);
int posix_openpt(int);
int grantpt(int);
int unlockpt(int);
char *ptsname(int);
void *valloc(size_t);
char *mktemp(char *);
int mkstemps(char *, int);
int mkostemp(char *, int);
int mkostemps(char *, int, int);
int getloadavg(double *, int);
uint32_t arc4random(void);
uint32_t arc4random_uniform(uint32_t);
void arc4random_buf(void *, size_t);
void qsort_r(void *, size_t, size_t, void *, int (*)(void *, const void *, const void *));
int ptsname_r(int, char *, size_t);
void *reallocf(void *, size_t);
const char *getprogname(void);
void setprogname(const char *);
long long strtonum(const char *, long long, long long, const char **);
int mergesort(void *, size_t, size_t, int (*)(const void *, const void *));
int heapsort(void *, size_t, size_t, int (*)(const void *, const void *));
#endif
