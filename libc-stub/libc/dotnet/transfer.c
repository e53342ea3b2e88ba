/* Reading and writing an open file. */
#include "dotnet/file.h"
#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

int read_stream(object, object bytes, int start, int count)
    TRY("instance int32 System.IO.Stream::Read(uint8[], int32, int32)");
void write_stream(object, object bytes, int start, int count)
    TRY("instance void System.IO.Stream::Write(uint8[], int32, int32)");
void flush_stream(object) TRY("instance void System.IO.Stream::Flush()");
void flush_to_disk(object, bool) TRY("instance void System.IO.FileStream::Flush(bool)");
void set_position(object, long) TRY("instance void System.IO.Stream::set_Position(int64)");
void set_length(object, long) TRY("instance void System.IO.Stream::SetLength(int64)");
void copy_to_bytes(const void *from, object bytes, int start, int count)
    TRY("void System.Runtime.InteropServices.Marshal::Copy(native int, uint8[], int32, int32)");
object list_folder(object path) TRY("string[] System.IO.Directory::GetFileSystemEntries(string)");

/* Small enough for the collector's ordinary heap. */
enum { BUFFER_SIZE = 64 << 10 };
/* In place of an offset: at the file's own position. */
enum { HERE = -1 };

/* Moves at most a buffer's worth, at the stream's position. */
static long transfer_piece(struct file *file, char *data, size_t size, bool writes) {
  int count = min_size(size, BUFFER_SIZE);
  if (!file->buffer) file->buffer = __new_bytes(BUFFER_SIZE);
  if (writes) {
    copy_to_bytes(data, file->buffer, 0, count);
    write_stream(file->stream, file->buffer, 0, count);
    flush_stream(file->stream);
  } else {
    count = read_stream(file->stream, file->buffer, 0, count);
    copy_from_bytes(file->buffer, 0, data, count);
  }
  return __outcome(count);
}

static long transfer(int fd, char *data, size_t size, off_t at, bool writes) {
  FILE_AT(file, fd);
  if ((file->flags & O_ACCMODE) == (writes ? O_RDONLY : O_WRONLY)) return -EBADF;
  if (file->kind == FOLDER) return -EISDIR;
  if (file->kind != REGULAR && at != HERE) return -ESPIPE;
  lock(&file->lock);
  off_t start = at != HERE ? at : file->position;
  if (file->kind == REGULAR) {
    if (writes && file->flags & O_APPEND) start = length_of(file->stream);
    set_position(file->stream, start);
  }
  size_t done = 0;
  long count = __outcome(0);
  // Reading on from a pipe would wait for more.
  while (count >= 0 && done < size &&
         (count = transfer_piece(file, data + done, size - done, writes)) > 0) {
    done += count;
    if (!writes && (file->kind != REGULAR || count < BUFFER_SIZE)) break;
  }
  if (at == HERE) file->position = start + done;
  unlock(&file->lock);
  // Mono does not say why a write failed.
  if (writes && file->kind == PIPE && (count == -EPIPE || count == -EIO))
    count = -EPIPE, sys(kill, __sys_getpid(), SIGPIPE);
  return done ? (long)done : count;
}

long __sys_read(int fd, void *data, size_t size) { return transfer(fd, data, size, HERE, false); }
long __sys_write(int fd, void *data, size_t size) { return transfer(fd, data, size, HERE, true); }
long __sys_pread64(int fd, void *data, size_t size, off_t at) {
  return at < 0 ? -EINVAL : transfer(fd, data, size, at, false);
}
long __sys_pwrite64(int fd, void *data, size_t size, off_t at) {
  return at < 0 ? -EINVAL : transfer(fd, data, size, at, true);
}

static long transfer_parts(int fd, const struct iovec *parts, int count, off_t at, bool writes) {
  long done = 0;
  for (const struct iovec *part = parts; part < parts + count; part++) {
    long moved = transfer(fd, part->iov_base, part->iov_len, at == HERE ? at : at + done, writes);
    if (moved < 0) return done ? done : moved;
    done += moved;
    if ((size_t)moved < part->iov_len) break;
  }
  return done;
}

long __sys_readv(int fd, const struct iovec *parts, int count) {
  return transfer_parts(fd, parts, count, HERE, false);
}
long __sys_writev(int fd, const struct iovec *parts, int count) {
  return transfer_parts(fd, parts, count, HERE, true);
}
long __sys_preadv(int fd, const struct iovec *parts, int count, off_t at) {
  return at < 0 ? -EINVAL : transfer_parts(fd, parts, count, at, false);
}
long __sys_pwritev(int fd, const struct iovec *parts, int count, off_t at) {
  return at < 0 ? -EINVAL : transfer_parts(fd, parts, count, at, true);
}

long __sys_lseek(int fd, off_t offset, unsigned whence) {
  FILE_AT(file, fd);
  if (file->kind != REGULAR && file->kind != FOLDER) return -ESPIPE;
  if (whence > SEEK_END) return -EINVAL;
  lock(&file->lock);
  off_t at = __outcome(whence == SEEK_SET   ? 0
                       : whence == SEEK_CUR ? file->position
                                            : length_of(file->stream));
  if (at >= 0)
    at = __builtin_add_overflow(at, offset, &at) || at < 0 ? -EINVAL : (file->position = at);
  unlock(&file->lock);
  return at;
}

long __sys_ftruncate(int fd, off_t size) {
  FILE_AT(file, fd);
  if (file->kind != REGULAR) return -EINVAL;
  lock(&file->lock);
  set_length(file->stream, size);
  unlock(&file->lock);
  return __outcome(0);
}

long __sys_fallocate(int fd, int mode, off_t at, off_t size) {
  FILE_AT(file, fd);
  if (mode || file->kind != REGULAR) return -EOPNOTSUPP;
  return length_of(file->stream) < at + size ? __sys_ftruncate(fd, at + size) : __outcome(0);
}

long __sys_fsync(int fd) {
  FILE_AT(file, fd);
  if (file->kind != REGULAR) return -EINVAL;
  flush_to_disk(file->stream, true);
  return __outcome(0);
}
ALIAS(__sys_fdatasync, __sys_fsync);

long __sys_fadvise64(int fd) {
  FILE_AT(file, fd);
  return 0;
}

/* Gives one entry at a time. The first two are "." and "..". */
long __sys_getdents64(int fd, struct dirent *entry, size_t size) {
  enum { LONGEST_NAME = 1024 };
  FILE_AT(file, fd);
  if (file->kind != FOLDER) return -ENOTDIR;
  if (size < offsetof(struct dirent, d_name) + LONGEST_NAME) return -EINVAL;
  if (!file->position || !file->stream)
    __dotnet_release(file->stream), file->stream = list_folder(file->path);
  long index = file->position - 2;
  if (index >= array_length(file->stream)) return __outcome(0);
  char *name = (char *)entry + offsetof(struct dirent, d_name);
  struct stat status = {.st_ino = 1, .st_mode = S_IFDIR};
  if (index < 0) {
    strcpy(name, index == -2 ? "." : "..");
  } else {
    LOCAL path = array_element(file->stream, index);
    LOCAL last = file_name_of(path);
    __copy_text(last, name, LONGEST_NAME);
    if (__describe(path, false, &status)) status.st_mode = 0;
  }
  entry->d_ino = status.st_ino, entry->d_off = ++file->position,
  entry->d_type = status.st_mode >> 12;
  return __outcome(entry->d_reclen = align_up(name + strlen(name) + 1 - (char *)entry, 8));
}
