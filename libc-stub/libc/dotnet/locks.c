/* Locks on ranges of a file.
 *
 * .NET's locks are all exclusive, so a shared one is too: that may keep out a reader that Linux
 * would let in, but never lets in a writer. They cannot overlap either, so each file lists what it
 * holds, and only the rest of a range is locked. */
#include "dotnet/file.h"
#include <sys/file.h>
#include <unistd.h>

void lock_part(object stream, long start, long size)
    TRY("instance void System.IO.FileStream::Lock(int64, int64)");
void unlock_part(object stream, long start, long size)
    TRY("instance void System.IO.FileStream::Unlock(int64, int64)");

/* The ranges are in order, and do not overlap. */
struct held_range {
  struct held_range *next;
  off_t start, end;
  /* It is part of a request that may yet fail. */
  bool is_new;
};

static long insert(struct held_range **link, off_t start, off_t end, bool is_new) {
  struct held_range *range = allocate_unmanaged(sizeof *range);
  if (range) *range = (struct held_range){*link, start, end, is_new}, *link = range;
  return __outcome(0);
}

static long release(struct file *file, off_t start, off_t end, bool only_new) {
  long error = 0;
  for (struct held_range **link = &file->held, *range; (range = *link);) {
    off_t from = max_size(start, range->start), to = min_size(end, range->end);
    if (from >= to || (only_new && !range->is_new)) {
      link = &range->next;
      continue;
    }
    unlock_part(file->stream, from, to - from);
    if (__outcome(0)) error = -ENOLCK;
    *link = range->next;
    if (to < range->end) insert(link, to, range->end, false);
    if (range->start < from) insert(link, range->start, from, false);
    free_unmanaged(range);
  }
  return error;
}

static long acquire(struct file *file, off_t start, off_t end, bool keeps) {
  long error = 0;
  off_t at = start;
  for (struct held_range **link = &file->held; at < end && !error; link = &(*link)->next) {
    off_t gap_end = *link ? min_size((*link)->start, end) : end;
    if (at < gap_end) {
      lock_part(file->stream, at, gap_end - at);
      if ((error = __outcome(0)) || (error = insert(link, at, gap_end, true))) break;
    }
    at = max_size(at, (*link)->end);
  }
  if (error || !keeps) release(file, start, end, true);
  for (struct held_range *range = file->held; range; range = range->next) range->is_new = false;
  return error == -ENOSYS || error == -ENOMEM ? -ENOLCK : error ? -EAGAIN : 0;
}

long __lock_range(struct file *file, int command, struct flock *range) {
  if (file->kind != REGULAR) return -EINVAL;
  off_t start = range->l_start + (range->l_whence == SEEK_CUR   ? file->position
                                  : range->l_whence == SEEK_END ? length_of(file->stream)
                                                                : 0);
  off_t end = range->l_len ? start + range->l_len : LONG_MAX;
  if (range->l_len < 0) end = start, start += range->l_len;
  if (start < 0 || end < start) return __outcome(-EINVAL);
  for (;;) {
    lock(&file->lock);
    long result = range->l_type == F_UNLCK ? release(file, start, end, false)
                                           : acquire(file, start, end, command != F_GETLK);
    unlock(&file->lock);
    if (command == F_GETLK && (!result || result == -EAGAIN))
      return range->l_type = result ? F_WRLCK : F_UNLCK, range->l_pid = -1, 0;
    if (command != F_SETLKW || result != -EAGAIN) return result;
    if ((result = sys(nanosleep, &(struct timespec){.tv_nsec = 10000000}))) return result;
  }
}

long __sys_flock(int fd, int operation) {
  FILE_AT(file, fd);
  struct flock whole = {.l_type = operation & LOCK_UN ? F_UNLCK : F_WRLCK};
  return __lock_range(file, operation & LOCK_NB ? F_SETLK : F_SETLKW, &whole);
}
