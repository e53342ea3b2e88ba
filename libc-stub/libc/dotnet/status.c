/* Paths, and what is known of the files at them. Mono shows no links. */
#include "dotnet/file.h"
#include <string.h>
#include <unistd.h>

#define INFO "System.IO.FileSystemInfo"
object full_path(object) TRY("string System.IO.Path::GetFullPath(string)");
object combine(object, object) TRY("string System.IO.Path::Combine(string, string)");
object temporary_folder(void) TRY("string System.IO.Path::GetTempPath()");
object current_folder(void) TRY("string System.IO.Directory::GetCurrentDirectory()");
object new_info(object path) TRY("instance void System.IO.FileInfo::.ctor(string)");
long size_of(object) TRY("instance int64 System.IO.FileInfo::get_Length()");
object path_of(object) TRY("instance string " INFO "::get_FullName()");
object written_at(object)
    TRY("instance valuetype System.DateTime " INFO "::get_LastWriteTimeUtc()");
object read_at(object) TRY("instance valuetype System.DateTime " INFO "::get_LastAccessTimeUtc()");
object new_date(long ticks, int kind)
    TRY("instance void valuetype System.DateTime::.ctor(int64, valuetype System.DateTimeKind)");
object new_folder_info(object path) TRY("instance void System.IO.DirectoryInfo::.ctor(string)");
void set_written(object, object date)
    TRY("instance void " INFO "::set_LastWriteTimeUtc(valuetype System.DateTime)");
void set_read(object, object date)
    TRY("instance void " INFO "::set_LastAccessTimeUtc(valuetype System.DateTime)");
/* These are not in Mono. */
object link_target(object) TRY("instance string " INFO "::get_LinkTarget()");
object final_target(object, bool) TRY("instance class " INFO " " INFO "::ResolveLinkTarget(bool)");

enum { MISSING = -1, IS_FOLDER = 0x10, IS_LINK = 0x400 };

/* C sees `C:\dir` as `/C:/dir`. */
static object windows_path(const char *name) {
  if (!strcmp(name, "/dev/null")) return __new_string("NUL");
  if (strncmp(name, "/tmp", 4) || (name[4] && name[4] != '/'))
    return __new_string(name + (name[0] == '/' && name[1] && name[2] == ':'));
  LOCAL folder = temporary_folder();
  LOCAL rest = __new_string(name + 4 + !!name[4]);
  return combine(folder, rest);
}

static object joined(object folder, const char *name) {
  LOCAL given = __is_windows() ? windows_path(name) : __new_string(name);
  LOCAL whole = folder ? combine(folder, given) : NULL;
  return full_path(folder ? whole : given);
}

static object inspect(object path, bool follows_link, int *type);

/* .NET drops "." and ".." from a path without a look at the disk. On Unix what precedes them must
 * be a folder, and ".." leaves the folder that a link leads to. */
static long resolve_by_steps(object *path, object folder, const char *name) {
  char step[NAME_MAX + 1];
  *path = joined(folder, *name == '/' ? "/" : ".");
  for (size_t length; *name; name += length) {
    length = strcspn(name += strspn(name, "/"), "/");
    if (length > NAME_MAX) return __outcome(-ENAMETOOLONG);
    memcpy(step, name, length), step[length] = 0;
    int type = S_IFDIR;
    LOCAL info = strspn(step, ".") == length && length <= 2 ? inspect(*path, true, &type) : NULL;
    if (!length) return type && type != S_IFDIR ? -ENOTDIR : 0;
    if (type != S_IFDIR) return type ? -ENOTDIR : -ENOENT;
    LOCAL before = *path;
    LOCAL target = info ? path_of(info) : NULL;
    *path = joined(info ? target : before, step);
  }
  return __outcome(0);
}

static long resolve_in(object *path, object folder, const char *name) {
  if (!__is_windows() && (strstr(name, "..") || strchr("/.", name[strlen(name) - 1])))
    return resolve_by_steps(path, folder, name);
  return *path = joined(folder, name), __outcome(0);
}

long __resolve_path(object *path, int folder, const char *name) {
  if (!*name) return -ENOENT;
  if (folder == AT_FDCWD || *name == '/') return resolve_in(path, NULL, name);
  FILE_AT(base, folder);
  return base->kind == FOLDER ? resolve_in(path, base->path, name) : -ENOTDIR;
}

long __sys_getcwd(char *buffer, size_t size) {
  LOCAL path = current_folder();
  bool is_windows = __is_windows();
  size_t needed = is_windows + __copy_text(path, buffer + is_windows, size - is_windows) + 1;
  if (is_windows && needed <= size)
    for (char *at = buffer; at; at = strchr(at, '\\')) *at = '/';
  return __outcome(needed > size ? -ERANGE : (long)needed);
}

/* Gives the FileInfo and the bits of S_IFMT, which are 0 if there is no such file. */
static object inspect(object path, bool follows_link, int *type) {
  object info = new_info(path);
  int attributes = attributes_of(info);
  bool is_link = attributes != MISSING && attributes & IS_LINK && !__dotnet_is_mono();
  if (is_link && follows_link) {
    LOCAL link = info;
    attributes = attributes_of(info = final_target(link, true));
  }
  *type = attributes == MISSING || __outcome(0) ? 0
          : is_link && !follows_link            ? S_IFLNK
          : attributes & IS_FOLDER              ? S_IFDIR
                                                : S_IFREG;
  return info;
}

int __type_at(object path, bool follows_link) {
  int type;
  LOCAL info = inspect(path, follows_link, &type);
  return type;
}

static struct timespec time_of(object given) {
  LOCAL date = given;
  return from_ticks(ticks_of(date) - TICKS_AT_EPOCH);
}

long __describe(object path, bool follows_link, struct stat *status) {
  int type;
  LOCAL info = inspect(path, follows_link, &type);
  if (!type) return -ENOENT;
  LOCAL name = path_of(info);
  char text[PATH_MAX];
  __copy_text(name, text, sizeof text);
  if (type == S_IFREG && !strncmp(text, "/dev/", 5) && strncmp(text, "/dev/shm/", 9))
    type = S_IFCHR;
  // A file is known by its path.
  u64 identity = 0;
  for (const char *at = text; *at; at++) identity = (identity ^ (u8)*at) * 0x100000001b3 + 1;
  off_t size = type == S_IFREG ? size_of(info) : 0;
  struct timespec written = time_of(written_at(info));
  *status = (struct stat){.st_dev = 1,
                          .st_ino = identity | 1,
                          .st_mode = type | __mode_of(info, type),
                          .st_nlink = 1,
                          .st_uid = sys(getuid),
                          .st_gid = sys(getgid),
                          .st_size = size,
                          .st_blksize = 4096,
                          .st_blocks = (size + 511) / 512,
                          .st_atim = time_of(read_at(info)),
                          .st_mtim = written,
                          .st_ctim = written};
  return __outcome(0);
}

long __sys_fstat(int fd, struct stat *status) {
  FILE_AT(file, fd);
  // It may have no name, or no longer the one that it was opened by.
  if (!file->path || __describe(file->path, true, status))
    *status = (struct stat){.st_ino = (u64)file, .st_mode = S_IFREG | 0600, .st_blksize = 4096};
  if (file->kind == REGULAR) status->st_size = length_of(file->stream);
  if (file->kind == PIPE || file->kind == TERMINAL)
    status->st_mode = (status->st_mode & ~S_IFMT) | (file->kind == PIPE ? S_IFIFO : S_IFCHR);
  return __outcome(0);
}

long __sys_newfstatat(int folder, const char *name, struct stat *status, int flags) {
  if (!*name && flags & AT_EMPTY_PATH) return __sys_fstat(folder, status);
  PATH_AT(path, folder, name);
  return __describe(path, !(flags & AT_SYMLINK_NOFOLLOW), status);
}

/* It goes by the owner's bits, as there is no telling whose the file is. */
long __sys_faccessat(int folder, const char *name, int wanted) {
  struct stat status;
  long error = __sys_newfstatat(folder, name, &status, 0);
  return error ? error : wanted & ~(status.st_mode >> 6) ? -EACCES : 0;
}
ALIAS(__sys_faccessat2, __sys_faccessat);

long __sys_readlinkat(int folder, const char *name, char *buffer, size_t size) {
  PATH_AT(path, folder, name);
  int type;
  LOCAL info = inspect(path, false, &type);
  if (type != S_IFLNK) return type ? -EINVAL : -ENOENT;
  LOCAL target = link_target(info);
  char text[PATH_MAX];
  size = min_size(size, min_size(__copy_text(target, text, sizeof text), sizeof text - 1));
  memcpy(buffer, text, size);
  return __outcome(size);
}

/* Every file already seems to be the process's own, and none can be given away. */
long __sys_fchown(UNUSED int fd, uid_t user, gid_t group) {
  return (user == -1U || user == sys(getuid)) && (group == -1U || group == sys(getgid)) ? 0
                                                                                        : -EPERM;
}

long __sys_fchownat(int folder, const char *name, uid_t user, gid_t group) {
  long error = __sys_faccessat(folder, name, F_OK);
  return error ? error : __sys_fchown(folder, user, group);
}

static long set_times(object path, const struct timespec times[2]) {
  enum { UTC = 1 };
  int type = path ? __type_at(path, true) : 0;
  if (!type) return -ENOENT;
  LOCAL info = type == S_IFDIR ? new_folder_info(path) : new_info(path);
  for (int i = 0; i < 2; i++) {
    struct timespec time = times ? times[i] : (struct timespec){.tv_nsec = UTIME_NOW};
    if (time.tv_nsec == UTIME_OMIT) continue;
    if (time.tv_nsec == UTIME_NOW) __sys_clock_gettime(CLOCK_REALTIME, &time);
    LOCAL date =
        new_date(TICKS_AT_EPOCH + (u64)time.tv_sec * TICKS_PER_SECOND + time.tv_nsec / 100, UTC);
    i ? set_written(info, date) : set_read(info, date);
  }
  return __outcome(0);
}

long __sys_utimensat(int folder, const char *name, const struct timespec times[2]) {
  if (!name) {
    FILE_AT(file, folder);
    return set_times(file->path, times);
  }
  PATH_AT(path, folder, name);
  return set_times(path, times);
}
