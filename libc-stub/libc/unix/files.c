/* Files by name: status, permissions, links and times. */
#include "internal.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

int fstatat(int folder, const char *path, struct stat *status, int flags) {
  return checked(sys(newfstatat, folder, path, status, flags));
}
int stat(const char *path, struct stat *status) {
  return checked(sys(newfstatat, AT_FDCWD, path, status, 0));
}
int lstat(const char *path, struct stat *status) {
  return checked(sys(newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW));
}
int fstat(int fd, struct stat *status) { return checked(sys(fstat, fd, status)); }

#undef stat64
#undef lstat64
#undef fstat64
#undef fstatat64
ALIAS(stat64, stat);
ALIAS(lstat64, lstat);
ALIAS(fstat64, fstat);
ALIAS(fstatat64, fstatat);

int faccessat(int folder, const char *path, int mode, int flags) {
  long result = flags ? sys(faccessat2, folder, path, mode, flags) : -ENOSYS;
  // Kernels before 5.8 take no flags, which serves when the effective ids are the real ones.
  if (result == -ENOSYS && (!flags || (flags == AT_EACCESS && sys(getuid) == sys(geteuid) &&
                                       sys(getgid) == sys(getegid))))
    result = sys(faccessat, folder, path, mode);
  return checked(result);
}

int access(const char *path, int mode) { return checked(sys(faccessat, AT_FDCWD, path, mode)); }
int eaccess(const char *path, int mode) { return faccessat(AT_FDCWD, path, mode, AT_EACCESS); }
ALIAS(euidaccess, eaccess);

int fchmodat(int folder, const char *path, mode_t mode, int flags) {
  if (!flags) return checked(sys(fchmodat, folder, path, mode));
  if (flags != AT_SYMLINK_NOFOLLOW) return fail(EINVAL);
  // Through a descriptor, so that the file cannot become a link between the check and the change.
  int fd = checked(sys(openat, folder, path, O_PATH | O_NOFOLLOW | O_CLOEXEC));
  if (fd < 0) return -1;
  struct stat status;
  char own_path[32];
  snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", fd);
  long result = sys(fstat, fd, &status) || S_ISLNK(status.st_mode)
                    ? -EOPNOTSUPP
                    : sys(fchmodat, AT_FDCWD, own_path, mode);
  sys(close, fd);
  return checked(result);
}

int chmod(const char *path, mode_t mode) { return checked(sys(fchmodat, AT_FDCWD, path, mode)); }
int fchmod(int fd, mode_t mode) { return checked(sys(fchmod, fd, mode)); }
int fchownat(int folder, const char *path, uid_t user, gid_t group, int flags) {
  return checked(sys(fchownat, folder, path, user, group, flags));
}
int chown(const char *path, uid_t user, gid_t group) {
  return fchownat(AT_FDCWD, path, user, group, 0);
}
int lchown(const char *path, uid_t user, gid_t group) {
  return fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}
int fchown(int fd, uid_t user, gid_t group) { return checked(sys(fchown, fd, user, group)); }
mode_t umask(mode_t mask) { return sys(umask, mask); }

int mkdirat(int folder, const char *path, mode_t mode) {
  return checked(sys(mkdirat, folder, path, mode));
}
int mkdir(const char *path, mode_t mode) { return mkdirat(AT_FDCWD, path, mode); }
int mknodat(int folder, const char *path, mode_t mode, dev_t device) {
  return checked(sys(mknodat, folder, path, mode, device));
}
int mknod(const char *path, mode_t mode, dev_t device) {
  return mknodat(AT_FDCWD, path, mode, device);
}
int mkfifoat(int folder, const char *path, mode_t mode) {
  return mknodat(folder, path, mode | S_IFIFO, 0);
}
int mkfifo(const char *path, mode_t mode) { return mkfifoat(AT_FDCWD, path, mode); }
int unlinkat(int folder, const char *path, int flags) {
  return checked(sys(unlinkat, folder, path, flags));
}
int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }
int rmdir(const char *path) { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }
int linkat(int old_folder, const char *old, int new_folder, const char *new, int flags) {
  return checked(sys(linkat, old_folder, old, new_folder, new, flags));
}
int link(const char *old, const char *new) { return linkat(AT_FDCWD, old, AT_FDCWD, new, 0); }
int symlinkat(const char *target, int folder, const char *path) {
  return checked(sys(symlinkat, target, folder, path));
}
int symlink(const char *target, const char *path) { return symlinkat(target, AT_FDCWD, path); }
ssize_t readlinkat(int folder, const char *path, char *target, size_t size) {
  return checked(sys(readlinkat, folder, path, target, size));
}
ssize_t readlink(const char *path, char *target, size_t size) {
  return readlinkat(AT_FDCWD, path, target, size);
}
int renameat2(int old_folder, const char *old, int new_folder, const char *new, unsigned flags) {
  return checked(sys(renameat2, old_folder, old, new_folder, new, flags));
}
int renameat(int old_folder, const char *old, int new_folder, const char *new) {
  return renameat2(old_folder, old, new_folder, new, 0);
}
int truncate(const char *path, off_t size) { return checked(sys(truncate, path, size)); }
ALIAS(truncate64, truncate);
int chdir(const char *path) { return checked(sys(chdir, path)); }
int fchdir(int fd) { return checked(sys(fchdir, fd)); }
int chroot(const char *path) { return checked(sys(chroot, path)); }
void sync(void) { sys(sync); }

int utimensat(int folder, const char *path, const struct timespec times[2], int flags) {
  return checked(sys(utimensat, folder, path, times, flags));
}
int futimens(int fd, const struct timespec times[2]) { return utimensat(fd, NULL, times, 0); }

static int set_times(int folder, const char *path, const struct timeval times[2], int flags) {
  struct timespec precise[2];
  for (int i = 0; times && i < 2; i++) {
    if ((u64)times[i].tv_usec >= 1000000) return fail(EINVAL);
    precise[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
  }
  return utimensat(folder, path, times ? precise : NULL, flags);
}

int utimes(const char *path, const struct timeval times[2]) {
  return set_times(AT_FDCWD, path, times, 0);
}
int lutimes(const char *path, const struct timeval times[2]) {
  return set_times(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
}
int futimes(int fd, const struct timeval times[2]) { return set_times(fd, NULL, times, 0); }
int utime(const char *path, const struct utimbuf *times) {
  return utimes(path, times ? (struct timeval[]){{times->actime, 0}, {times->modtime, 0}} : NULL);
}

int statfs(const char *path, struct statfs *status) { return checked(sys(statfs, path, status)); }
int fstatfs(int fd, struct statfs *status) { return checked(sys(fstatfs, fd, status)); }

static int translate(const struct statfs *from, struct statvfs *to) {
  enum { ST_VALID = 0x20 };
  *to = (struct statvfs){from->f_bsize,
                         from->f_frsize ? from->f_frsize : from->f_bsize,
                         from->f_blocks,
                         from->f_bfree,
                         from->f_bavail,
                         from->f_files,
                         from->f_ffree,
                         from->f_ffree,
                         (u32)from->f_fsid.__val[0] | (u64)from->f_fsid.__val[1] << 32,
                         from->f_flags & ~ST_VALID,
                         from->f_namelen,
                         {0}};
  return 0;
}

int statvfs(const char *path, struct statvfs *status) {
  struct statfs raw;
  return statfs(path, &raw) ? -1 : translate(&raw, status);
}

int fstatvfs(int fd, struct statvfs *status) {
  struct statfs raw;
  return fstatfs(fd, &raw) ? -1 : translate(&raw, status);
}
ALIAS(statvfs64, statvfs);
