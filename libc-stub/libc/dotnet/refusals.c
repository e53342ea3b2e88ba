/* The system calls that .NET has nothing for, but that Linux too may refuse: for want of a
 * privilege, or on some file systems. Programs carry on without them, so they link, and fail with
 * the error that those programs expect. */
#include "dotnet/runtime.h"

#define REFUSE(name, error)                                                                        \
  long __sys_##name(void) { return -error; }

REFUSE(linkat, EPERM)
REFUSE(mknodat, EPERM)
REFUSE(chroot, EPERM)
REFUSE(mlock, EPERM)
REFUSE(mlockall, EPERM)
REFUSE(munlock, EPERM)
REFUSE(munlockall, EPERM)
REFUSE(mremap, ENOMEM)
REFUSE(copy_file_range, ENOSYS)
REFUSE(sendfile, ENOSYS)
REFUSE(setpriority, EPERM)
REFUSE(getpriority, EPERM)
REFUSE(sched_setaffinity, EPERM)
REFUSE(sched_setscheduler, EPERM)
REFUSE(sched_setparam, EPERM)
REFUSE(prctl, EINVAL)
REFUSE(clock_settime, EPERM)
REFUSE(settimeofday, EPERM)
REFUSE(sigaltstack, ENOSYS)
REFUSE(statfs, ENOSYS)
REFUSE(fstatfs, ENOSYS)
