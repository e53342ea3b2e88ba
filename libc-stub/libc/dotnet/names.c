/* Opening, making, removing and renaming files. The class library is lenient where POSIX is not,
 * so most of these look first. */
#include "dotnet/file.h"
#include <unistd.h>

#define IO "valuetype System.IO."
object new_stream(object path, int mode, int access, int share, int buffer_size)
    TRY("instance void System.IO.FileStream::.ctor(string, " IO "FileMode, " IO "FileAccess, " IO
        "FileShare, int32)");
object parent_of(object path) TRY("string System.IO.Path::GetDirectoryName(string)");
object same_path(object path) TRY("instance string System.Object::ToString()");
bool are_equal(object, object) TRY("bool System.Object::Equals(object, object)");
void delete_file(object) TRY("void System.IO.File::Delete(string)");
void move_file(object, object) TRY("void System.IO.File::Move(string, string)");
void replace_file(object, object, object backup)
    TRY("void System.IO.File::Replace(string, string, string)");
object make_folder(object)
    TRY("class System.IO.DirectoryInfo System.IO.Directory::CreateDirectory(string)");
void delete_folder(object) TRY("void System.IO.Directory::Delete(string)");
void move_folder(object, object) TRY("void System.IO.Directory::Move(string, string)");
void enter_folder(object) TRY("void System.IO.Directory::SetCurrentDirectory(string)");
object entries_in(object path) TRY("string[] System.IO.Directory::GetFileSystemEntries(string)");

/* These are not in Mono. */
#define OPTIONS "[System.Runtime]System.IO.FileStreamOptions"
object new_options(void) TRY("instance void " OPTIONS "::.ctor()");
void set_open_mode(object, int) TRY("instance void " OPTIONS "::set_Mode(" IO "FileMode)");
void set_access(object, int) TRY("instance void " OPTIONS "::set_Access(" IO "FileAccess)");
void set_share(object, int) TRY("instance void " OPTIONS "::set_Share(" IO "FileShare)");
void set_buffer_size(object, int) TRY("instance void " OPTIONS "::set_BufferSize(int32)");
object new_stream_with(object path, object options)
    TRY("instance void System.IO.FileStream::.ctor(string, class " OPTIONS ")");
object make_folder_with(object, int)
    TRY("class System.IO.DirectoryInfo System.IO.Directory::CreateDirectory(string, " UNIX_MODE
        ")");
object make_link(object path, object target)
    TRY("class System.IO.FileSystemInfo System.IO.File::CreateSymbolicLink(string, string)");

/* What the program has asked for. The process's own mask applies too. */
static int creation_mask;

long __sys_umask(int mask) {
  return __atomic_exchange_n(&creation_mask, mask & 0777, __ATOMIC_RELAXED);
}

/* Where a file cannot be made with a mode, one that others are not to read is closed to them at
 * once, before it has any contents. */
static long restrict_new(object path, int mode) {
  mode &= ~creation_mask;
  return __has_modes() || (mode & 044) == 044 ? 0 : __change_mode(path, mode & 0700);
}

static object open_stream(object path, int flags, int mode) {
  enum { CREATE_NEW = 1, CREATE, OPEN, OPEN_OR_CREATE, TRUNCATE };
  enum { READ = 1, WRITE, SHARE_ALL = 7, UNBUFFERED = 1 };
  bool truncates = flags & O_TRUNC && (flags & O_ACCMODE) != O_RDONLY;
  int how = !(flags & O_CREAT) ? (truncates ? TRUNCATE : OPEN)
            : flags & O_EXCL   ? CREATE_NEW
            : truncates        ? CREATE
                               : OPEN_OR_CREATE;
  int access = ((flags & O_ACCMODE) + 1) | (how == CREATE_NEW ? WRITE : 0);
  mode &= ~creation_mask & 07777;
  if (!(flags & O_CREAT) || mode == 0666 || !__has_modes())
    return new_stream(path, how, access, SHARE_ALL, UNBUFFERED);
  LOCAL options = new_options();
  set_open_mode(options, how), set_access(options, access), set_share(options, SHARE_ALL);
  set_buffer_size(options, UNBUFFERED), __set_create_mode(options, mode);
  return new_stream_with(path, options);
}

long __sys_openat(int folder, const char *name, int flags, int mode) {
  if ((flags & O_TMPFILE) == O_TMPFILE || flags & O_PATH) return -EOPNOTSUPP;
  PATH_AT(path, folder, name);
  int type = __type_at(path, !(flags & (O_NOFOLLOW | O_EXCL)));
  if (type && flags & O_CREAT && flags & O_EXCL) return -EEXIST;
  if (type == S_IFLNK) return -ELOOP;
  if (type == S_IFDIR)
    return (flags & O_ACCMODE) != O_RDONLY ? -EISDIR
                                           : __add_file(FOLDER, flags, NULL, same_path(path));
  if (flags & O_DIRECTORY) return type ? -ENOTDIR : -ENOENT;
  object stream = open_stream(path, flags, mode);
  if (!stream) return __outcome(-EIO);
  long fd = __add_file(can_seek(stream) ? REGULAR : PIPE, flags, stream, same_path(path));
  long error = fd < 0 || type ? 0 : restrict_new(path, mode);
  return error ? (__sys_close(fd), error) : fd;
}

long __sys_truncate(const char *name, off_t size) {
  long fd = __sys_openat(AT_FDCWD, name, O_WRONLY, 0),
       result = fd < 0 ? fd : sys(ftruncate, fd, size);
  if (fd >= 0) __sys_close(fd);
  return result;
}

long __sys_mkdirat(int folder, const char *name, int mode) {
  PATH_AT(path, folder, name);
  if (__type_at(path, false)) return -EEXIST;
  LOCAL parent = parent_of(path);
  int type = __type_at(parent, true);
  if (type != S_IFDIR) return type ? -ENOTDIR : -ENOENT;
  LOCAL made =
      __has_modes() ? make_folder_with(path, mode & ~creation_mask & 07777) : make_folder(path);
  return made ? restrict_new(path, mode) : __outcome(-EIO);
}

static long remove_folder(object path) {
  LOCAL entries = entries_in(path);
  if (array_length(entries)) return -ENOTEMPTY;
  if (entries) delete_folder(path);
  return __outcome(0);
}

long __sys_unlinkat(int folder, const char *name, int flags) {
  PATH_AT(path, folder, name);
  int type = __type_at(path, false);
  if (!type) return -ENOENT;
  if (flags & AT_REMOVEDIR) return type == S_IFDIR ? remove_folder(path) : -ENOTDIR;
  return type == S_IFDIR ? -EISDIR : (delete_file(path), __outcome(0));
}

long __sys_renameat2(int old_folder, const char *old_name, int new_folder, const char *new_name,
                     int flags) {
  enum { NO_REPLACE = 1 };
  PATH_AT(old, old_folder, old_name);
  PATH_AT(new, new_folder, new_name);
  int type = __type_at(old, false), replaced = __type_at(new, false);
  if (flags & ~NO_REPLACE) return -EINVAL;
  if (!type) return -ENOENT;
  if (replaced && flags) return -EEXIST;
  if (are_equal(old, new)) return 0;
  if (replaced && (type == S_IFDIR) != (replaced == S_IFDIR))
    return type == S_IFDIR ? -ENOTDIR : -EISDIR;
  long error = replaced == S_IFDIR ? remove_folder(new) : 0;
  if (error) return error;
  type == S_IFDIR ? move_folder(old, new)
  : replaced      ? replace_file(old, new, NULL)
                  : move_file(old, new);
  return __outcome(0);
}

long __sys_symlinkat(const char *target, int folder, const char *name) {
  PATH_AT(path, folder, name);
  if (__type_at(path, false)) return -EEXIST;
  LOCAL text = __new_string(target);
  LOCAL made = make_link(path, text);
  return __outcome(0);
}

static long enter(object path) {
  int type = path ? __type_at(path, true) : S_IFIFO;
  return type == S_IFDIR ? (enter_folder(path), __outcome(0)) : type ? -ENOTDIR : -ENOENT;
}

long __sys_chdir(const char *name) {
  PATH_AT(path, AT_FDCWD, name);
  return enter(path);
}

long __sys_fchdir(int fd) {
  FILE_AT(file, fd);
  return enter(file->path);
}
