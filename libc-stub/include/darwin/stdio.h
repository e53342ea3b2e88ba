/* Input and output (C17 7.21). */
#ifndef _STDIO_H
#define _STDIO_H
#include <bits/types.h>
typedef struct __sFILE FILE;
typedef off_t fpos_t;
typedef __builtin_va_list va_list;
extern FILE *__stdinp, *__stdoutp, *__stderrp;
#define stdin __stdinp
#define stdout __stdoutp
#define stderr __stderrp
#define P_tmpdir "/var/tmp/"
#define EOF (-1)
#define BUFSIZ 1024
#define FILENAME_MAX 1024
#define FOPEN_MAX 20
#define L_tmpnam 0x400
#define TMP_MAX 0x1269ae40
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define L_ctermid 0x400

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
int printf(const char *, ...) __RCC_PRINTF(1, 2);
int fprintf(FILE *, const char *, ...) __RCC_PRINTF(2, 3);
int sprintf(char *, const char *, ...) __RCC_PRINTF(2, 3);
int vprintf(const char *, va_list);
int vfprintf(FILE *, const char *, va_list);
int vsprintf(char *, const char *, va_list);
int scanf(const char *, ...) __RCC_SCANF(1, 2);
int fscanf(FILE *, const char *, ...) __RCC_SCANF(2, 3);
int sscanf(const char *, const char *, ...) __RCC_SCANF(2, 3);
int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
char *fgets(char *, int, FILE *);
int fputs(const char *, FILE *);
int puts(const char *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);
int snprintf(char *, size_t, const char *, ...) __RCC_PRINTF(3, 4);
int vsnprintf(char *, size_t, const char *, va_list);
int vscanf(const char *, va_list);
int vfscanf(FILE *, const char *, va_list);
int vsscanf(const char *, const char *, va_list);
FILE *fdopen(int, const char *);
FILE *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
FILE *popen(const char *, const char *);
int pclose(FILE *);
int fileno(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
int dprintf(int, const char *, ...) __RCC_PRINTF(2, 3);
int vdprintf(int, const char *, va_list);
void flockfile(FILE *);
void funlockfile(FILE *);
int ftrylockfile(FILE *);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
int renameat(int, const char *, int, const char *);
char *ctermid(char *);
int asprintf(char **, const char *, ...) __RCC_PRINTF(2, 3);
int vasprintf(char **, const char *, va_list);
void setbuffer(FILE *, char *, int);
int setlinebuf(FILE *);
int fpurge(FILE *);
char *fgetln(FILE *, size_t *);
char *tempnam(const char *, const char *);
#endif
