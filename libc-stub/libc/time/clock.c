/* Clocks, sleeping and timers. */
#include "time/calendar.h"
#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

typedef int clock_reader(int, struct timespec *);

static int read_by_syscall(int clock, struct timespec *now) {
  return sys(clock_gettime, clock, now);
}

/* The kernel maps a small shared object into each process that reads clocks without a system call.
 * It is mapped whole, section headers included. */
static clock_reader *find_reader(void) {
  const char *image = (const char *)__getauxval(AT_SYSINFO_EHDR);
  if (!image) return read_by_syscall;
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_DYNSYM) continue;
    const char *names = image + sections[table->sh_link].sh_offset;
    const Elf64_Sym *symbol = (const Elf64_Sym *)(image + table->sh_offset);
    for (size_t left = table->sh_size / sizeof *symbol; left; left--, symbol++)
      if (!strcmp(names + symbol->st_name, VDSO_CLOCK_GETTIME))
        return (clock_reader *)(image + symbol->st_value - table->sh_addr + table->sh_offset);
  }
  return read_by_syscall;
}

int __clock_gettime(int clock, struct timespec *now) {
  static clock_reader *found;
  clock_reader *reader = __atomic_load_n(&found, __ATOMIC_RELAXED);
  if (!reader) __atomic_store_n(&found, reader = find_reader(), __ATOMIC_RELAXED);
  return checked(reader(clock, now));
}
ALIAS(clock_gettime, __clock_gettime);

time_t time(time_t *result) {
  struct timespec now;
  __clock_gettime(CLOCK_REALTIME, &now);
  if (result) *result = now.tv_sec;
  return now.tv_sec;
}

clock_t clock(void) {
  struct timespec used;
  return __clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used)
             ? -1
             : used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

int timespec_get(struct timespec *now, int base) {
  return base == TIME_UTC && !__clock_gettime(CLOCK_REALTIME, now) ? base : 0;
}
int timespec_getres(struct timespec *step, int base) {
  return base == TIME_UTC && !sys(clock_getres, CLOCK_REALTIME, step) ? base : 0;
}

int gettimeofday(struct timeval *result, void *zone) {
  struct timespec now;
  __clock_gettime(CLOCK_REALTIME, &now);
  if (result) *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  if (zone) *(struct timezone *)zone = (struct timezone){0};
  return 0;
}

int settimeofday(const struct timeval *now, const struct timezone *zone) {
  return checked(sys(settimeofday, now, zone));
}
int clock_getres(clockid_t clock, struct timespec *step) {
  return checked(sys(clock_getres, clock, step));
}
int clock_settime(clockid_t clock, const struct timespec *now) {
  return checked(sys(clock_settime, clock, now));
}
clock_t times(struct tms *used) { return sys(times, used); }

int clock_getcpuclockid(pid_t process, clockid_t *clock) {
  *clock = ~(unsigned)process << 3 | 2; // The kernel's encoding of a process's scheduler clock.
  return sys(clock_getres, *clock, NULL) ? ESRCH : 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *left) {
  return -sys_wait(clock_nanosleep, clock, flags, time, left);
}
int nanosleep(const struct timespec *time, struct timespec *left) {
  return checked(sys_wait(nanosleep, time, left));
}
int usleep(useconds_t time) {
  return nanosleep(&(struct timespec){time / 1000000, time % 1000000 * 1000}, NULL);
}

unsigned sleep(unsigned seconds) {
  struct timespec left = {seconds, 0};
  return nanosleep(&left, &left) ? left.tv_sec : 0;
}

int getitimer(int which, struct itimerval *value) { return checked(sys(getitimer, which, value)); }
int setitimer(int which, const struct itimerval *value, struct itimerval *old) {
  return checked(sys(setitimer, which, value, old));
}

unsigned alarm(unsigned seconds) {
  struct itimerval value = {.it_value = {seconds, 0}}, old;
  sys(setitimer, ITIMER_REAL, &value, &old);
  struct timeval left = old.it_value;
  return left.tv_sec + (left.tv_usec >= (left.tv_sec ? 500000 : 1));
}
