/* Loading dylibs (POSIX). */
#ifndef _DLFCN_H
#define _DLFCN_H
typedef struct dl_info {
  const char *dli_fname;
  void *dli_fbase;
  const char *dli_sname;
  void *dli_saddr;
} Dl_info;
#define RTLD_NEXT ((void *)-1)
#define RTLD_DEFAULT ((void *)-2)
#define RTLD_LAZY 1
#define RTLD_NOW 2
#define RTLD_NOLOAD 16
#define RTLD_GLOBAL 8
#define RTLD_LOCAL 4
#define RTLD_NODELETE 128

void *dlopen(const char *, int);
void *dlsym(void *, const char *);
int dlclose(void *);
char *dlerror(void);
int dladdr(const void *, Dl_info *);
#endif
