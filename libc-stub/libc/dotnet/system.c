/* The process and the machine: identity, clocks, limits and randomness. */
#include "dotnet/file.h"
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/utsname.h>

#define PROCESS "[System]System.Diagnostics.Process"
#define STOPWATCH "[System]System.Diagnostics.Stopwatch"
void end_process(int status) METHOD("void System.Environment::Exit(int32)");
int processor_count(void) METHOD("int32 System.Environment::get_ProcessorCount()");
object machine_name(void) TRY("string System.Environment::get_MachineName()");
object this_process(void) TRY("class " PROCESS " " PROCESS "::GetCurrentProcess()");
int id_of(object) TRY("instance int32 " PROCESS "::get_Id()");
object user_time(object)
    TRY("instance valuetype System.TimeSpan " PROCESS "::get_UserProcessorTime()");
object kernel_time(object)
    TRY("instance valuetype System.TimeSpan " PROCESS "::get_PrivilegedProcessorTime()");
long span_ticks(object) TRY("instance int64 valuetype System.TimeSpan::get_Ticks()");
object date_now(void) METHOD("valuetype System.DateTime System.DateTime::get_UtcNow()");
object start_stopwatch(void) METHOD("class " STOPWATCH " " STOPWATCH "::StartNew()");
object elapsed(object) METHOD("instance valuetype System.TimeSpan " STOPWATCH "::get_Elapsed()");
object new_guid(void) METHOD("valuetype System.Guid System.Guid::NewGuid()");
object bytes_of_guid(object) METHOD("instance uint8[] valuetype System.Guid::ToByteArray()");
/* These are not in Mono. */
int process_id(void) TRY("int32 System.Environment::get_ProcessId()");

long __sys_exit_group(int status) { return end_process(status & 255), 0; }

long __sys_getpid(void) {
  static int id;
  if (!id) {
    LOCAL process = __dotnet_is_mono() ? this_process() : NULL;
    id = process ? id_of(process) : process_id();
  }
  return __outcome(id);
}

/* .NET does not say who the user is, so the process has an id that no one else should. */
long __sys_getuid(void) { return -2U; }
ALIAS(__sys_geteuid, __sys_getuid);
ALIAS(__sys_getgid, __sys_getuid);
ALIAS(__sys_getegid, __sys_getuid);

/* There is no child to share memory with either. */
int vfork(void) { return sys(clone); }

static long ticks_in(object given) {
  LOCAL span = given;
  return span_ticks(span);
}

static long ticks_running(void) {
  static object watch;
  if (!__atomic_load_n(&watch, __ATOMIC_ACQUIRE)) {
    object fresh = start_stopwatch();
    if (!__sync_bool_compare_and_swap(&watch, NULL, fresh)) __dotnet_release(fresh);
  }
  return ticks_in(elapsed(watch)) + TICKS_PER_SECOND;
}

/* The ticks that the process has used, outside the kernel and in it. */
static void ticks_used(long ticks[2]) {
  LOCAL process = this_process();
  ticks[0] = ticks_in(user_time(process)), ticks[1] = ticks_in(kernel_time(process));
  dispose(process);
}

long __sys_clock_gettime(int clock, struct timespec *now) {
  long ticks[2] = {0};
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) {
    LOCAL date = date_now();
    ticks[0] = ticks_of(date) - TICKS_AT_EPOCH;
  } else if (clock == CLOCK_PROCESS_CPUTIME_ID) {
    ticks_used(ticks);
  } else if (clock == CLOCK_THREAD_CPUTIME_ID || (unsigned)clock > CLOCK_BOOTTIME) {
    return -EINVAL;
  } else {
    ticks[0] = ticks_running();
  }
  *now = from_ticks(ticks[0] + ticks[1]);
  return __outcome(0);
}

long __sys_clock_getres(int clock, struct timespec *step) {
  if (step) *step = from_ticks(1);
  return __sys_clock_gettime(clock, &(struct timespec){0});
}

long __sys_getrusage(int who, struct rusage *usage) {
  long ticks[2] = {0};
  if (who != RUSAGE_CHILDREN) ticks_used(ticks);
  struct timespec user = from_ticks(ticks[0]), kernel = from_ticks(ticks[1]);
  *usage = (struct rusage){.ru_utime = {user.tv_sec, user.tv_nsec / 1000},
                           .ru_stime = {kernel.tv_sec, kernel.tv_nsec / 1000}};
  return __outcome(0);
}

long __sys_times(struct tms *used) {
  enum { TICKS_PER_CLOCK = TICKS_PER_SECOND / 100 };
  long ticks[2];
  ticks_used(ticks);
  if (used) *used = (struct tms){ticks[0] / TICKS_PER_CLOCK, ticks[1] / TICKS_PER_CLOCK, 0, 0};
  return __outcome(ticks_running() / TICKS_PER_CLOCK);
}

long __sys_prlimit64(UNUSED int process, int resource, const struct rlimit *wanted,
                     struct rlimit *old) {
  rlim_t limit = resource == RLIMIT_NOFILE  ? MAX_DESCRIPTORS
                 : resource == RLIMIT_STACK ? 8 << 20
                                            : RLIM_INFINITY;
  if (old) *old = (struct rlimit){limit, limit};
  return wanted && wanted->rlim_cur != limit ? -EPERM : 0;
}

long __sys_sched_getaffinity(UNUSED int process, size_t size, u8 *set) {
  for (size_t i = 0; i < min_size(processor_count(), size * 8); i++) set[i / 8] |= 1 << i % 8;
  return size;
}

/* The amounts of memory are not known. */
long __sys_sysinfo(struct sysinfo *info) {
  *info = (struct sysinfo){.uptime = ticks_running() / TICKS_PER_SECOND, .mem_unit = 1};
  return 0;
}

long __sys_uname(struct utsname *names) {
  *names = (struct utsname){.sysname = "dotnet", .machine = "cil"};
  LOCAL name = machine_name();
  __copy_text(name, names->nodename, sizeof names->nodename);
  return __outcome(0);
}

/* Both runtimes take a GUID from the system's secure generator, and unlike their cryptography it
 * needs no OpenSSL. The bytes that hold its version are left out. */
long __sys_getrandom(u8 *buffer, size_t size) {
  enum { FIRST = 9, USABLE = 7 };
  for (size_t done = 0; done < size; done += USABLE) {
    LOCAL guid = new_guid();
    LOCAL bytes = bytes_of_guid(guid);
    copy_from_bytes(bytes, FIRST, buffer + done, min_size(size - done, USABLE));
  }
  return __outcome(size);
}

long __sys_getgroups(void) { return 0; }
