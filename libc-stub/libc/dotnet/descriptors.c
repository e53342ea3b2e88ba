/* The table of descriptors, and what can be done to any of them. */
#include "dotnet/file.h"
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define STANDARD(name)                                                                             \
  object open_##name(void)                                                                         \
      METHOD("class System.IO.Stream System.Console::OpenStandard" #name "()");                    \
  bool is_##name##_redirected(void) METHOD("bool System.Console::get_Is" #name "Redirected()")
STANDARD(Input);
STANDARD(Output);
STANDARD(Error);
#define FILE_HANDLE "Microsoft.Win32.SafeHandles.SafeFileHandle"
object new_handle(long fd, bool owns) TRY("instance void " FILE_HANDLE "::.ctor(native int, bool)");
object stream_over(object handle, int access, int buffer_size)
    TRY("instance void System.IO.FileStream::.ctor(class " FILE_HANDLE
        ", valuetype System.IO.FileAccess, int32)");
#define PIPES "[System.Core]System.IO.Pipes."
#define PIPE_HANDLE "class [System.Core]Microsoft.Win32.SafeHandles.SafePipeHandle"
object new_pipe(void) TRY("instance void " PIPES "AnonymousPipeServerStream::.ctor()");
object other_handle(object)
    TRY("instance " PIPE_HANDLE " " PIPES "AnonymousPipeServerStream::get_ClientSafePipeHandle()");
object new_reading_end(int direction, object handle)
    TRY("instance void " PIPES "AnonymousPipeClientStream::.ctor(valuetype " PIPES
        "PipeDirection, " PIPE_HANDLE ")");

static struct descriptor {
  struct file *file;
  bool closes_on_exec;
  /* Whether the standard stream that this one starts as has been opened or replaced. */
  bool is_settled;
} table[MAX_DESCRIPTORS];
static int table_lock;

static struct file *new_file(int kind, int flags, object stream, object path) {
  struct file *file = allocate_unmanaged(sizeof *file);
  if (file)
    *file = (struct file){
        kind, 1, 0, flags & (O_ACCMODE | O_APPEND | O_NONBLOCK), .stream = stream, .path = path};
  return file;
}

/* On Unix the console's streams hide a closed pipe, and send a terminal codes of their own. But
 * only they share a file's position with other processes. */
static object open_standard(int fd) {
  enum { READ = 1, WRITE, UNBUFFERED = 1 };
  LOCAL handle = __is_windows() ? NULL : new_handle(fd, false);
  object plain = handle ? stream_over(handle, fd ? WRITE : READ, UNBUFFERED) : NULL;
  if (!__outcome(!plain || can_seek(plain))) return plain;
  __dotnet_release(plain);
  return fd == 0 ? open_Input() : fd == 1 ? open_Output() : open_Error();
}

/* The standard streams are opened when first needed, which many programs' input never is. */
static struct descriptor *descriptor(int fd) {
  struct descriptor *entry = &table[fd];
  if (fd <= STDERR_FILENO && !entry->is_settled) {
    bool is_redirected = fd == 0   ? is_Input_redirected()
                         : fd == 1 ? is_Output_redirected()
                                   : is_Error_redirected();
    object stream = open_standard(fd);
    *entry = (struct descriptor){
        new_file(is_redirected ? PIPE : TERMINAL, fd ? O_WRONLY : O_RDONLY, stream, NULL), false,
        true};
  }
  return entry;
}

struct file *__get_file(int fd) {
  if ((unsigned)fd >= MAX_DESCRIPTORS) return NULL;
  lock(&table_lock);
  struct file *file = descriptor(fd)->file;
  if (file) __atomic_add_fetch(&file->references, 1, __ATOMIC_RELAXED);
  unlock(&table_lock);
  return file;
}

void __put_file(struct file **at) {
  struct file *file = *at;
  if (!file || __atomic_sub_fetch(&file->references, 1, __ATOMIC_ACQ_REL)) return;
  if (file->held) __lock_range(file, F_SETLK, &(struct flock){.l_type = F_UNLCK});
  if (file->kind != FOLDER) dispose(file->stream);
  __dotnet_release(file->stream), __dotnet_release(file->path), __dotnet_release(file->buffer);
  free_unmanaged(file);
  __outcome(0);
}

static long install(struct file *file, int lowest, bool closes_on_exec) {
  if ((unsigned)lowest >= MAX_DESCRIPTORS) return -EINVAL;
  lock(&table_lock);
  int fd = lowest;
  while (fd < MAX_DESCRIPTORS && (table[fd].file || (fd <= STDERR_FILENO && !table[fd].is_settled)))
    fd++;
  if (fd < MAX_DESCRIPTORS) {
    __atomic_add_fetch(&file->references, 1, __ATOMIC_RELAXED);
    table[fd] = (struct descriptor){file, closes_on_exec, true};
  }
  unlock(&table_lock);
  return fd < MAX_DESCRIPTORS ? fd : -EMFILE;
}

long __add_file(int kind, int flags, object stream, object path) {
  struct file *file = new_file(kind, flags, stream, path);
  long fd = file ? install(file, 0, flags & O_CLOEXEC) : __outcome(-ENOMEM);
  __put_file(&file);
  return fd;
}

/* Returns whether the descriptor was open. */
static bool replace(int fd, struct file *file, bool closes_on_exec) {
  lock(&table_lock);
  struct file *old = descriptor(fd)->file;
  if (file) __atomic_add_fetch(&file->references, 1, __ATOMIC_RELAXED);
  table[fd] = (struct descriptor){file, closes_on_exec, true};
  unlock(&table_lock);
  __put_file(&old);
  return old;
}

long __sys_close(int fd) {
  return (unsigned)fd < MAX_DESCRIPTORS && replace(fd, NULL, false) ? 0 : -EBADF;
}

long __sys_dup(int fd) {
  FILE_AT(file, fd);
  return install(file, 0, false);
}

long __sys_dup3(int fd, int copy, int flags) {
  FILE_AT(file, fd);
  if ((unsigned)copy >= MAX_DESCRIPTORS) return -EBADF;
  return fd == copy ? -EINVAL : (replace(copy, file, flags & O_CLOEXEC), copy);
}

long __sys_pipe2(int ends[2], int flags) {
  enum { IN = 1 };
  if (flags & ~O_CLOEXEC) return -EINVAL;
  object writing = new_pipe();
  LOCAL handle = other_handle(writing);
  object reading = new_reading_end(IN, handle);
  if (!reading) return __dotnet_release(writing), __outcome(-EMFILE);
  ends[0] = __add_file(PIPE, flags | O_RDONLY, reading, NULL);
  ends[1] = __add_file(PIPE, flags | O_WRONLY, writing, NULL);
  return ends[1] < 0 ? (__sys_close(ends[0]), ends[1]) : 0;
}

long __sys_fcntl(int fd, int command, long argument) {
  FILE_AT(file, fd);
  switch (command) {
  case F_DUPFD:
  case F_DUPFD_CLOEXEC: return install(file, argument, command != F_DUPFD);
  case F_GETFD: return table[fd].closes_on_exec ? FD_CLOEXEC : 0;
  case F_SETFD: return table[fd].closes_on_exec = argument & FD_CLOEXEC, 0;
  case F_GETFL: return file->flags;
  case F_SETFL:
    if (argument & ~file->flags & O_NONBLOCK && file->kind != REGULAR) return -EINVAL;
    return file->flags = (file->flags & O_ACCMODE) | (argument & (O_APPEND | O_NONBLOCK)), 0;
  case F_GETLK:
  case F_SETLK:
  case F_SETLKW: return __lock_range(file, command, (struct flock *)argument);
  default: return -EINVAL;
  }
}

/* A terminal can be told from a file, but not set, and its size is unknown. */
long __sys_ioctl(int fd, unsigned request, void *argument) {
  FILE_AT(file, fd);
  if (file->kind != TERMINAL) return -ENOTTY;
  if (request == TCGETS) return ((struct termios *)argument)->c_lflag = ICANON | ECHO | ISIG, 0;
  if (request != TIOCGWINSZ) return -EINVAL;
  return *(struct winsize *)argument = (struct winsize){0}, 0;
}
