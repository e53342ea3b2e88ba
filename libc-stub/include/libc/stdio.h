/* Input and output (C17 7.21). */
#ifndef _STDIO_H
#define _STDIO_H
#include <bits/types.h>
typedef struct _IO_FILE FILE;
typedef struct {
  __off_t __offset;
  __mbstate_t __state;
} fpos_t;
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define TMP_MAX 238328
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
int fclose(FILE *), fflush(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
int printf(const char *, ...) __RCC_PRINTF(1, 2);
int fprintf(FILE *, const char *, ...) __RCC_PRINTF(2, 3);
int sprintf(char *, const char *, ...) __RCC_PRINTF(2, 3);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int scanf(const char *, ...) __RCC_SCANF(1, 2);
int fscanf(FILE *, const char *, ...) __RCC_SCANF(2, 3);
int sscanf(const char *, const char *, ...) __RCC_SCANF(2, 3);
int fgetc(FILE *), getc(FILE *), getchar(void), ungetc(int, FILE *);
int fputc(int, FILE *), putc(int, FILE *), putchar(int);
char *fgets(char *, int, FILE *);
int fputs(const char *, FILE *), puts(const char *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *), clearerr(FILE *);
int feof(FILE *), ferror(FILE *);
void perror(const char *);
#if __STDC_VERSION__ < 201112L
char *gets(char *);
#endif

#ifdef __RCC_C99
int snprintf(char *, size_t, const char *, ...) __RCC_PRINTF(3, 4);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int vscanf(const char *, __builtin_va_list);
int vfscanf(FILE *, const char *, __builtin_va_list);
int vsscanf(const char *, const char *, __builtin_va_list);
#endif

#ifdef __RCC_POSIX
typedef __off_t off_t;
typedef long ssize_t;
typedef __builtin_va_list va_list;
#define L_ctermid 9
#define P_tmpdir "/tmp"
FILE *fdopen(int, const char *);
FILE *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
FILE *popen(const char *, const char *);
int pclose(FILE *), fileno(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
int dprintf(int, const char *, ...) __RCC_PRINTF(2, 3);
int vdprintf(int, const char *, va_list);
void flockfile(FILE *), funlockfile(FILE *);
int ftrylockfile(FILE *);
int getc_unlocked(FILE *), getchar_unlocked(void);
int putc_unlocked(int, FILE *), putchar_unlocked(int);
int renameat(int, const char *, int, const char *);
char *ctermid(char *);
#endif

#ifdef __RCC_BSD
int asprintf(char **, const char *, ...) __RCC_PRINTF(2, 3);
int vasprintf(char **, const char *, va_list);
void setbuffer(FILE *, char *, size_t), setlinebuf(FILE *), clearerr_unlocked(FILE *);
int fgetc_unlocked(FILE *), fputc_unlocked(int, FILE *), fflush_unlocked(FILE *);
int feof_unlocked(FILE *), ferror_unlocked(FILE *), fileno_unlocked(FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *);
size_t fwrite_unlocked(const void *, size_t, size_t, FILE *);
#endif

#ifdef __RCC_GNU
typedef ssize_t cookie_read_function_t(void *, char *, size_t);
typedef ssize_t cookie_write_function_t(void *, const char *, size_t);
typedef int cookie_seek_function_t(void *, off_t *, int);
typedef int cookie_close_function_t(void *);
typedef struct {
  cookie_read_function_t *read;
  cookie_write_function_t *write;
  cookie_seek_function_t *seek;
  cookie_close_function_t *close;
} cookie_io_functions_t;
FILE *fopencookie(void *, const char *, cookie_io_functions_t);
char *fgets_unlocked(char *, int, FILE *);
int fputs_unlocked(const char *, FILE *);
#define RENAME_NOREPLACE 1
#define RENAME_EXCHANGE 2
#define RENAME_WHITEOUT 4
int renameat2(int, const char *, int, const char *, unsigned);
#endif

#if defined __RCC_GNU || defined _LARGEFILE64_SOURCE
typedef __off_t off64_t;
FILE *fopen64(const char *, const char *), *freopen64(const char *, const char *, FILE *),
    *tmpfile64(void);
int fseeko64(FILE *, off64_t, int);
off64_t ftello64(FILE *);
#endif
#endif
