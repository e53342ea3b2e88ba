/* Open files, which descriptors share, and the paths that name them. */
#pragma once
#include "dotnet/runtime.h"
#include <fcntl.h>
#include <sys/stat.h>

enum { MAX_DESCRIPTORS = 4096 };

struct file {
  enum { REGULAR, FOLDER, PIPE, TERMINAL } kind;
  int references, lock, flags;
  /* A Stream; for a folder, the array of its entries once they have been read. */
  object stream;
  /* The full path, if it has one. */
  object path;
  /* The array through which its bytes pass. */
  object buffer;
  off_t position;
  struct held_range *held;
};

/* Gives the lowest free descriptor for a new file, or -errno. Takes over both handles. */
long __add_file(int kind, int flags, object stream, object path);
struct file *__get_file(int fd);
void __put_file(struct file **);

/* Declares the file of a descriptor, which stays open to the end of the scope, or else returns. */
#define FILE_AT(name, fd)                                                                          \
  __attribute__((__cleanup__(__put_file))) struct file *name = __get_file(fd);                     \
  if (!name) return -EBADF

/* Stores the full path of `name`, which is relative to the descriptor `folder`. */
long __resolve_path(object *path, int folder, const char *name);
#define PATH_AT(path, folder, name)                                                                \
  LOCAL path = NULL;                                                                               \
  for (long error = __resolve_path(&path, folder, name); error;) return error

/* The bits of S_IFMT for what is at a path, or 0 if nothing is. */
int __type_at(object path, bool follows_link);
long __describe(object path, bool follows_link, struct stat *);

#define UNIX_MODE "valuetype [System.Runtime]System.IO.UnixFileMode"
/* Whether a mode can be read, and given to a file as it is made. */
bool __has_modes(void);
int __mode_of(object info, int type);
void __set_create_mode(object options, int mode);
long __change_mode(object path, int mode);

long __lock_range(struct file *, int command, struct flock *);
long __sys_pread64(int fd, void *data, size_t size, off_t at);
long __sys_close(int fd);

long length_of(object stream) TRY("instance int64 System.IO.Stream::get_Length()");
bool can_seek(object stream) TRY("instance bool System.IO.Stream::get_CanSeek()");
int attributes_of(object info)
    TRY("instance valuetype System.IO.FileAttributes System.IO.FileSystemInfo::get_Attributes()");
object file_name_of(object path) TRY("string System.IO.Path::GetFileName(string)");
