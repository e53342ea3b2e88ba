/* Stands in for libSystem, as far as the tests need it.

   A name goes to glibc's function of that name, unless the two systems disagree about its
   arguments: then it has a `darwin_` function here, or is refused. The numbers here are Darwin's.
 */
#define _GNU_SOURCE
#include "loader.h"
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A Darwin `va_list` is a `darwin_list`. After a function's `n` named arguments, `REST_n` starts
 * the unnamed ones. */
#ifdef __x86_64__
typedef va_list darwin_list;
#define REST_1 ...
#define REST_2 ...
#define REST_3 ...
#define REST_5 ...
#define START(list, last)                                                                          \
  darwin_list list;                                                                                \
  va_start(list, last)
#define CONVERT(native, list, format)                                                              \
  va_list native;                                                                                  \
  va_copy(native, list)
#define NEXT_WORD(list) va_arg(list, long)
#else
/* They are all on the stack, so these fill the registers, and the next argument is the first of
 * them. */
typedef char *darwin_list;
#define REST_5 long x5, long x6, long x7, ...
#define REST_3 long x3, long x4, REST_5
#define REST_2 long x2, REST_3
#define REST_1 long x1, REST_2
#define START(list, last)                                                                          \
  va_list unnamed;                                                                                 \
  va_start(unnamed, x7);                                                                           \
  darwin_list list = unnamed.__stack
#define CONVERT(native, list, format)                                                              \
  va_list native = {.__stack = list};                                                              \
  format = without_long_double(strdupa(format))
#define NEXT_WORD(list) *(long *)list

/* Darwin's `long double` is a `double`. */
static char *without_long_double(char *format) {
  for (char *at = format; (at = strchr(at, '%')); at += !!*at) {
    at += 1 + strspn(at + 1, "-+ #0123456789.*'$");
    *at = *at == 'L' ? 'l' : *at;
  }
  return format;
}
#endif

#define SPREAD(...) __VA_ARGS__
#define FORMATTED(name, rest, parameters, arguments)                                               \
  int darwin_v##name(SPREAD parameters const char *format, darwin_list list) {                     \
    CONVERT(native, list, format);                                                                 \
    return v##name(SPREAD arguments format, native);                                               \
  }                                                                                                \
  int darwin_##name(SPREAD parameters const char *format, rest) {                                  \
    START(list, format);                                                                           \
    return darwin_v##name(SPREAD arguments format, list);                                          \
  }
FORMATTED(printf, REST_1, (), ())
FORMATTED(scanf, REST_1, (), ())
FORMATTED(fprintf, REST_2, (FILE * file, ), (file, ))
FORMATTED(fscanf, REST_2, (FILE * file, ), (file, ))
FORMATTED(dprintf, REST_2, (int file, ), (file, ))
FORMATTED(sprintf, REST_2, (char *text, ), (text, ))
FORMATTED(sscanf, REST_2, (char *text, ), (text, ))
FORMATTED(asprintf, REST_2, (char **text, ), (text, ))
FORMATTED(snprintf, REST_3, (char *text, size_t size, ), (text, size, ))

int darwin___snprintf_chk(char *text, size_t size, int flag, size_t room, const char *format,
                          REST_5) {
  START(list, format);
  return darwin_vsnprintf(text, size, format, list);
}

int darwin___vsnprintf_chk(char *text, size_t size, int flag, size_t room, const char *format,
                           darwin_list list) {
  return darwin_vsnprintf(text, size, format, list);
}

/* Pairs of Darwin's number and Linux's. */
typedef const int pairs[][2];
static pairs errors = {{11, EDEADLK}, {35, EAGAIN},       {45, ENOTSUP},   {60, ETIMEDOUT},
                       {62, ELOOP},   {63, ENAMETOOLONG}, {66, ENOTEMPTY}, {77, ENOLCK},
                       {78, ENOSYS},  {84, EOVERFLOW},    {92, EILSEQ}};
static pairs signals = {{10, SIGBUS}, {12, SIGSYS}, {20, SIGCHLD}, {30, SIGUSR1}, {31, SIGUSR2}};
static pairs open_flags = {{1, O_WRONLY},         {2, O_RDWR},         {4, O_NONBLOCK},
                           {8, O_APPEND},         {0x100, O_NOFOLLOW}, {0x200, O_CREAT},
                           {0x400, O_TRUNC},      {0x800, O_EXCL},     {0x100000, O_DIRECTORY},
                           {0x1000000, O_CLOEXEC}};
static pairs lock_commands = {{7, F_GETLK}, {8, F_SETLK}, {9, F_SETLKW}};
static pairs lock_types = {{1, F_RDLCK}, {2, F_UNLCK}, {3, F_WRLCK}};
static pairs clocks = {{6, CLOCK_MONOTONIC}, {12, CLOCK_PROCESS_CPUTIME_ID}};
static pairs categories = {{0, LC_ALL},      {1, LC_COLLATE}, {2, LC_CTYPE},
                           {3, LC_MONETARY}, {4, LC_NUMERIC}, {5, LC_TIME}};

static int translate(pairs table, size_t count, int from, int number) {
  for (size_t i = 0; i < count; i++)
    if (table[i][from] == number) return table[i][!from];
  return number;
}
#define TO_LINUX(table, number) translate(table, COUNT(table), 0, number)
#define TO_DARWIN(table, number) translate(table, COUNT(table), 1, number)

/* A new error of glibc's moves over when the program looks. */
int *darwin___error(void) {
  static __thread int error;
  error = errno ? TO_DARWIN(errors, errno) : error;
  errno = 0;
  return &error;
}

char *darwin_strerror(int error) { return strerror(TO_LINUX(errors, error)); }
void darwin_perror(const char *text) { errno = TO_LINUX(errors, *darwin___error()), perror(text); }

void darwin___assert_rtn(const char *function, const char *file, int line, const char *text) {
  fprintf(stderr, "Assertion failed: (%s), function %s, file %s, line %d.\n", text, function, file,
          line);
  abort();
}

int darwin_open(const char *path, int flags, REST_2) {
  START(list, flags);
  int native = 0;
  for (size_t i = 0; i < COUNT(open_flags); i++)
    native |= flags & open_flags[i][0] ? open_flags[i][1] : 0;
  return open(path, native, (int)NEXT_WORD(list));
}

int darwin_fcntl(int file, int command, REST_2) {
  START(list, command);
  struct {
    int64_t start, length;
    int32_t owner;
    int16_t type, whence;
  } *lock = (void *)NEXT_WORD(list);
  if (command <= F_SETFD) return fcntl(file, command, lock);
  if (TO_LINUX(lock_commands, command) == command) return errno = EINVAL, -1;
  struct flock native = {TO_LINUX(lock_types, lock->type), lock->whence, lock->start, lock->length};
  int result = fcntl(file, TO_LINUX(lock_commands, command), &native);
  lock->type = TO_DARWIN(lock_types, native.l_type);
  return result;
}

struct darwin_stat {
  int32_t device;
  uint16_t mode, links;
  uint64_t inode;
  uint32_t user, group, special_device;
  struct timespec accessed, modified, changed, born;
  int64_t size, blocks;
  int32_t block_size, rest[7];
};

static int copy_status(int result, const struct stat *from, struct darwin_stat *to) {
  if (!result)
    *to = (struct darwin_stat){from->st_dev,    from->st_mode,   from->st_nlink, from->st_ino,
                               from->st_uid,    from->st_gid,    from->st_rdev,  from->st_atim,
                               from->st_mtim,   from->st_ctim,   from->st_ctim,  from->st_size,
                               from->st_blocks, from->st_blksize};
  return result;
}

#define STATUS(name, type)                                                                         \
  int darwin_##name(type file, struct darwin_stat *status) {                                       \
    struct stat native;                                                                            \
    return copy_status(name(file, &native), &native, status);                                      \
  }
STATUS(stat, const char *)
STATUS(lstat, const char *)
STATUS(fstat, int)

/* A file system about which nothing is known. */
int darwin_statfs(const char *path, void *status) { return memset(status, 0, 2168), 0; }
int darwin_fstatfs(int file, void *status) { return darwin_statfs("", status); }

void *darwin_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  return mmap(address, size, protection, (flags & 0x13) | (flags & 0x1000 ? MAP_ANONYMOUS : 0),
              file, offset);
}

void darwin_srandomdev(void) { srandom(getpid()); }
long darwin_sysconf(int name) { return name == 29 ? getpagesize() : -1; }
char *darwin_setlocale(int category, const char *name) {
  return setlocale(TO_LINUX(categories, category), name);
}
int darwin_clock_gettime(int clock, struct timespec *time) {
  return clock_gettime(TO_LINUX(clocks, clock), time);
}
sighandler_t darwin_signal(int number, sighandler_t handler) {
  return signal(TO_LINUX(signals, number), handler);
}
int darwin_raise(int number) { return raise(TO_LINUX(signals, number)); }
int darwin_sigemptyset(uint32_t *set) { return *set = 0; }

int darwin_sigaction(int number, const sighandler_t *action, sighandler_t *old) {
  sighandler_t previous = darwin_signal(number, *action);
  return old ? *old = previous, 0 : 0;
}

/* There is one zone. */
void *darwin_malloc_default_zone(void) { return NULL; }
void *darwin_malloc_zone_malloc(void *zone, size_t size) { return malloc(size); }
void *darwin_malloc_zone_realloc(void *zone, void *old, size_t size) { return realloc(old, size); }
void darwin_malloc_zone_free(void *zone, void *memory) { free(memory); }
size_t darwin_malloc_size(void *memory) { return malloc_usable_size(memory); }
/* The one question asked is the number of processors. */
int darwin_sysctlbyname(const char *name, int *answer) { return *answer = 2, 0; }

void darwin_memset_pattern16(char *to, const char *pattern, size_t size) {
  for (size_t i = 0; i < size; i++) to[i] = pattern[i % 16];
}

_Complex double darwin___sincos_stret(double angle) {
  return __builtin_complex(sin(angle), cos(angle));
}

/* The classes of characters that Apple's own <ctype.h> reads. */
struct {
  char names[60];
  uint32_t classes[256];
} darwin__DefaultRuneLocale;
int darwin___maskrune(int c, unsigned long classes) {
  return c & ~0xff ? 0 : darwin__DefaultRuneLocale.classes[c] & classes;
}

struct start {
  void *(*function)(void *), *argument;
};

static void *run_thread(void *pointer) {
  struct start start = *(struct start *)pointer;
  free(pointer);
  start_thread_locals();
  return start.function(start.argument);
}

int darwin_pthread_create(pthread_t *thread, void *attributes, void *(*function)(void *),
                          void *argument) {
  struct start *start = malloc(sizeof *start);
  *start = (struct start){function, argument};
  return pthread_create(thread, NULL, run_thread, start);
}

/* glibc's mutex fits after Darwin's signature. */
int darwin_pthread_join(pthread_t thread, void **result) { return pthread_join(thread, result); }
int darwin_pthread_mutex_lock(char *mutex) { return pthread_mutex_lock((void *)(mutex + 8)); }
int darwin_pthread_mutex_unlock(char *mutex) { return pthread_mutex_unlock((void *)(mutex + 8)); }

FILE *darwin___stdinp, *darwin___stdoutp, *darwin___stderrp;
long darwin___stack_chk_guard = 0x5ca1ab1e00;

/* Stack probes, which must change no register. */
__asm__(".text\n.globl darwin____chkstk_darwin, darwin___chkstk_darwin\n"
        "darwin____chkstk_darwin:\ndarwin___chkstk_darwin: ret");

static const char *const renamed[][2] = {
    {"setjmp", "_setjmp"},      {"sigsetjmp", "_setjmp"}, {"longjmp", "_longjmp"},
    {"siglongjmp", "_longjmp"}, {"__bzero", "bzero"},     {"__exp10", "exp10"},
    {"__tolower", "tolower"},   {"__toupper", "toupper"},
#ifndef __x86_64__
    {"strtold", "strtod"},
#endif
};
static const char *const refused[] = {"pthread_", "sig",    "ioctl", "readdir",
                                      "getpw",    "socket", "dl",    "fe"};

__attribute__((constructor)) static void start(void) {
  darwin___stdinp = stdin, darwin___stdoutp = stdout, darwin___stderrp = stderr;
  int (*const tests[])(int) = {isalpha, iscntrl, isdigit,  isgraph, islower, ispunct,
                               isspace, isupper, isxdigit, isblank, isprint};
  for (int c = 0; c < 128; c++)
    for (size_t i = 0; i < COUNT(tests); i++)
      darwin__DefaultRuneLocale.classes[c] |= tests[i](c) ? 0x100 << i : 0;
  dlopen("libgcc_s.so.1", RTLD_LAZY | RTLD_GLOBAL);
  dlopen("libatomic.so.1", RTLD_LAZY | RTLD_GLOBAL);
}

void *system_symbol(const char *symbol) {
  char own[256], *name = own + strlen("darwin_");
  snprintf(own, sizeof own, "darwin%.*s", (int)strcspn(symbol, "$"), symbol);
  void *found = strcmp(name, "_tlv_bootstrap") ? dlsym(RTLD_DEFAULT, own) : thread_local_address;
  if (!strcmp(name, "atexit")) return atexit;
  for (size_t i = 0; !found && i < COUNT(renamed); i++)
    found = strcmp(name, renamed[i][0]) ? NULL : dlsym(RTLD_DEFAULT, renamed[i][1]);
  for (size_t i = 0; !found && i < COUNT(refused); i++)
    if (!strncmp(name, refused[i], strlen(refused[i])) && strcmp(name, "feof") &&
        strcmp(name, "ferror"))
      return NULL;
  found = found ? found : dlsym(RTLD_DEFAULT, name);
#ifndef __x86_64__
  /* A function of `long double` has a `float` twin, and becomes the one of `double`. */
  char *last = name + strlen(name) - 1;
  if (*last == 'l' && (*last = 'f', dlsym(RTLD_DEFAULT, name)) &&
      (*last = 0, dlsym(RTLD_DEFAULT, name)))
    found = dlsym(RTLD_DEFAULT, name);
#endif
  return found;
}
