/* The system's configuration and resources, and scheduling. */
#include "internal.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <paths.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

int uname(struct utsname *names) { return checked(sys(uname, names)); }
int sysinfo(struct sysinfo *info) { return checked(sys(sysinfo, info)); }
int sethostname(const char *name, size_t size) { return checked(sys(sethostname, name, size)); }
int getpagesize(void) { return __libc.page_size; }
int getdtablesize(void) { return min_size(sysconf(_SC_OPEN_MAX), INT_MAX); }

unsigned long getauxval(unsigned long type) {
  unsigned long value = __getauxval(type);
  if (!value) errno = ENOENT;
  return value;
}

int gethostname(char *name, size_t size) {
  struct utsname names;
  sys(uname, &names);
  size_t needed = strlen(names.nodename) + 1;
  memcpy(name, names.nodename, min_size(needed, size));
  return needed > size ? fail(ENAMETOOLONG) : 0;
}

int getloadavg(double loads[], int count) {
  struct sysinfo info;
  sys(sysinfo, &info);
  if (count > 3) count = 3;
  for (int i = 0; i < count; i++) loads[i] = (double)info.loads[i] / (1 << SI_LOAD_SHIFT);
  return count;
}

int prlimit(pid_t process, int resource, const struct rlimit *limit, struct rlimit *old) {
  return checked(sys(prlimit64, process, resource, limit, old));
}
int getrlimit(int resource, struct rlimit *limit) { return prlimit(0, resource, NULL, limit); }
int setrlimit(int resource, const struct rlimit *limit) {
  return prlimit(0, resource, limit, NULL);
}
ALIAS(getrlimit64, getrlimit);
ALIAS(setrlimit64, setrlimit);
int getrusage(int who, struct rusage *usage) { return checked(sys(getrusage, who, usage)); }
int setpriority(int which, id_t who, int priority) {
  return checked(sys(setpriority, which, who, priority));
}

int getpriority(int which, id_t who) {
  long biased = checked(sys(getpriority, which, who));
  return biased < 0 ? -1 : 20 - biased;
}

int nice(int increment) {
  long wanted = getpriority(PRIO_PROCESS, 0) + (long)increment;
  if (sys(setpriority, PRIO_PROCESS, 0, wanted < -20 ? -20 : wanted > 19 ? 19 : wanted))
    return fail(EPERM);
  return getpriority(PRIO_PROCESS, 0);
}

int sched_yield(void) { return sys(sched_yield); }
int sched_get_priority_min(int policy) { return checked(sys(sched_get_priority_min, policy)); }
int sched_get_priority_max(int policy) { return checked(sys(sched_get_priority_max, policy)); }
int sched_getparam(pid_t process, struct sched_param *parameters) {
  return checked(sys(sched_getparam, process, parameters));
}
int sched_setparam(pid_t process, const struct sched_param *parameters) {
  return checked(sys(sched_setparam, process, parameters));
}
int sched_getscheduler(pid_t process) { return checked(sys(sched_getscheduler, process)); }
int sched_setscheduler(pid_t process, int policy, const struct sched_param *parameters) {
  return checked(sys(sched_setscheduler, process, policy, parameters));
}
int sched_rr_get_interval(pid_t process, struct timespec *interval) {
  return checked(sys(sched_rr_get_interval, process, interval));
}
int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *set) {
  return checked(sys(sched_setaffinity, process, size, set));
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
  memset(set, 0, size);
  return checked(sys(sched_getaffinity, process, size, set)) < 0 ? -1 : 0;
}

int sched_getcpu(void) {
  unsigned cpu;
  return checked(sys(getcpu, &cpu)) ? -1 : (int)cpu;
}

void __sched_cpuassign(size_t cpu, cpu_set_t *set, int member) {
  if (cpu < CPU_SETSIZE)
    set->__bits[cpu / 64] = (set->__bits[cpu / 64] & ~(1UL << cpu % 64)) | (u64)member << cpu % 64;
}

int __sched_cpuisset(size_t cpu, const cpu_set_t *set) {
  return cpu < CPU_SETSIZE && set->__bits[cpu / 64] >> cpu % 64 & 1;
}

int __sched_cpucount(size_t size, const cpu_set_t *set) {
  int count = 0;
  for (size_t i = 0; i < size; i++) count += __builtin_popcount(((const u8 *)set)[i]);
  return count;
}

/* The processors that this process may use. */
int get_nprocs(void) {
  cpu_set_t sets[8];
  return sched_getaffinity(0, sizeof sets, sets) ? 1 : __sched_cpucount(sizeof sets, sets);
}

int get_nprocs_conf(void) {
  // The file lists ranges, such as "0-7"; the last number is the highest.
  char text[256] = {0};
  long fd = sys(openat, AT_FDCWD, "/sys/devices/system/cpu/possible", O_RDONLY | O_CLOEXEC);
  long size = fd < 0 ? 0 : sys(read, fd, text, sizeof text - 1);
  if (fd >= 0) sys(close, fd);
  if (size < 2) return get_nprocs();
  for (size--; size && is_digit(text[size - 1]);) size--;
  return atoi(text + size) + 1;
}

/* -1 if unlimited. */
static long current_limit(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) ? -1 : (long)limit.rlim_cur;
}

long sysconf(int name) {
  struct sysinfo info;
  switch (name) {
  case _SC_ARG_MAX:
    return max_size(min_size((u64)current_limit(RLIMIT_STACK) / 4, 6 << 20), 128 << 10);
  case _SC_CHILD_MAX: return current_limit(RLIMIT_NPROC);
  case _SC_OPEN_MAX: return current_limit(RLIMIT_NOFILE);
  case _SC_CLK_TCK: return __getauxval(AT_CLKTCK);
  case _SC_PAGESIZE: return __libc.page_size;
  case _SC_NPROCESSORS_CONF: return get_nprocs_conf();
  case _SC_NPROCESSORS_ONLN: return get_nprocs();
  case _SC_PHYS_PAGES:
  case _SC_AVPHYS_PAGES:
    sys(sysinfo, &info);
    return (name == _SC_PHYS_PAGES ? info.totalram : info.freeram) * info.mem_unit /
           __libc.page_size;
  case _SC_VERSION:
  case _SC_2_VERSION:
  case _SC_TIMERS:
  case _SC_MAPPED_FILES:
  case _SC_THREADS:
  case _SC_MONOTONIC_CLOCK: return _POSIX_VERSION;
  case _SC_JOB_CONTROL:
  case _SC_SAVED_IDS: return 1;
  case _SC_GETGR_R_SIZE_MAX:
  case _SC_GETPW_R_SIZE_MAX: return 1024;
  case _SC_NGROUPS_MAX: return NGROUPS_MAX;
  case _SC_STREAM_MAX: return 16;
  case _SC_SEM_VALUE_MAX: return SEM_VALUE_MAX;
  case _SC_LINE_MAX: return LINE_MAX;
  case _SC_RE_DUP_MAX: return RE_DUP_MAX;
  case _SC_IOV_MAX: return IOV_MAX;
  case _SC_LOGIN_NAME_MAX: return LOGIN_NAME_MAX;
  case _SC_TTY_NAME_MAX: return TTY_NAME_MAX;
  case _SC_HOST_NAME_MAX: return HOST_NAME_MAX;
  case _SC_THREAD_KEYS_MAX: return PTHREAD_KEYS_MAX;
  case _SC_THREAD_STACK_MIN: return PTHREAD_STACK_MIN;
  case _SC_ATEXIT_MAX: return INT_MAX;
  case _SC_SYMLOOP_MAX: return 40;
  default: return fail(EINVAL);
  }
}

static long file_limit(const struct statfs *system, int name) {
  switch (name) {
  case _PC_NAME_MAX: return system->f_namelen;
  case _PC_LINK_MAX: return 127;
  case _PC_MAX_CANON: return MAX_CANON;
  case _PC_MAX_INPUT: return MAX_INPUT;
  case _PC_PATH_MAX: return PATH_MAX;
  case _PC_PIPE_BUF: return PIPE_BUF;
  case _PC_CHOWN_RESTRICTED:
  case _PC_NO_TRUNC: return 1;
  case _PC_VDISABLE: return _POSIX_VDISABLE;
  default: return fail(EINVAL);
  }
}

long pathconf(const char *path, int name) {
  struct statfs system;
  return checked(sys(statfs, path, &system)) ? -1 : file_limit(&system, name);
}

long fpathconf(int fd, int name) {
  struct statfs system;
  return checked(sys(fstatfs, fd, &system)) ? -1 : file_limit(&system, name);
}

size_t confstr(int name, char *buffer, size_t size) {
  return name == _CS_PATH ? strlcpy(buffer, _PATH_DEFPATH, size) + 1 : (errno = EINVAL, 0);
}

static _Thread_local bool loading_failed;

void *dlopen(UNUSED const char *path, UNUSED int flags) { return loading_failed = true, NULL; }
void *dlsym(UNUSED void *library, UNUSED const char *name) { return loading_failed = true, NULL; }
int dlclose(UNUSED void *library) { return loading_failed = true, -1; }
/* A static program has no dynamic symbols, so no address matches one. */
int dladdr(UNUSED const void *address, UNUSED Dl_info *info) { return 0; }

char *dlerror(void) {
  if (!loading_failed) return NULL;
  loading_failed = false;
  return "a program linked with rcc's static libc cannot load shared libraries";
}
