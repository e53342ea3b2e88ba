/* Mappings. A private one is a block of unmanaged memory, which is freed once all of it has been
 * unmapped; a shared one is a view of a memory-mapped file. */
#include "dotnet/file.h"
#include <string.h>
#include <sys/mman.h>

#define MAPPED "[System.Core]System.IO.MemoryMappedFiles.MemoryMapped"
object map_file(object stream, object name, long size, int access, int inherits, bool keeps_open)
    TRY("class " MAPPED "File " MAPPED "File::CreateFromFile(class System.IO.FileStream, string, "
        "int64, valuetype " MAPPED
        "FileAccess, valuetype [System.Core]System.IO.HandleInheritability, bool)");
object new_view(object file, long offset, long size, int access)
    TRY("instance class " MAPPED "ViewAccessor " MAPPED
        "File::CreateViewAccessor(int64, int64, valuetype " MAPPED "FileAccess)");
object handle_of_view(object)
    TRY("instance class [System.Core]Microsoft.Win32.SafeHandles.SafeMemoryMappedViewHandle " MAPPED
        "ViewAccessor::get_SafeMemoryMappedViewHandle()");
char *address_of(object handle)
    TRY("instance native int System.Runtime.InteropServices.SafeHandle::DangerousGetHandle()");
long offset_in_view(object) TRY("instance int64 " MAPPED "ViewAccessor::get_PointerOffset()");
void flush_view(object) TRY("instance void " MAPPED "ViewAccessor::Flush()");

enum { PAGE = 4096 };

static struct mapping {
  struct mapping *next;
  char *start;
  size_t size, still_mapped;
  bool is_anonymous;
  /* Null for a private mapping, whose pages follow this record. */
  object view;
} *mappings;
static int mappings_lock;

static long map_shared(struct mapping *mapping, size_t size, int protection, int fd, off_t offset) {
  enum { READ_WRITE, READ };
  FILE_AT(file, fd);
  if (file->kind != REGULAR) return -ENODEV;
  int access = protection & PROT_WRITE ? READ_WRITE : READ;
  long available = length_of(file->stream) - offset;
  LOCAL whole = map_file(file->stream, NULL, 0, access, 0, true);
  mapping->view = new_view(whole, offset, min_size(size, available), access);
  LOCAL handle = handle_of_view(mapping->view);
  mapping->start = address_of(handle) + offset_in_view(mapping->view);
  dispose(whole);
  return __outcome(0);
}

static long read_all(char *to, size_t size, int fd, off_t offset) {
  long count = 0;
  for (size_t done = 0;
       done < size && (count = __sys_pread64(fd, to + done, size - done, offset + done)) > 0;)
    done += count;
  return count < 0 ? count : 0;
}

long __sys_mmap(UNUSED void *hint, size_t size, int protection, int flags, int fd, off_t offset) {
  if (!size || offset % PAGE || flags & MAP_FIXED) return -EINVAL;
  if (protection & PROT_EXEC) return -EPERM;
  if (size > PTRDIFF_MAX / 2) return -ENOMEM;
  bool is_anonymous = flags & MAP_ANONYMOUS, is_view = flags & MAP_SHARED && !is_anonymous;
  size_t rounded = align_up(size, PAGE);
  struct mapping *mapping = allocate_unmanaged(sizeof *mapping + (is_view ? 0 : PAGE + rounded));
  if (!mapping) return __outcome(0), -ENOMEM;
  *mapping = (struct mapping){
      NULL, (char *)align_up((u64)(mapping + 1), PAGE), rounded, rounded, is_anonymous, NULL};
  if (!is_view && !(flags & MAP_MAYBE_DIRTY)) memset(mapping->start, 0, rounded);
  long error = is_anonymous ? 0
               : is_view    ? map_shared(mapping, size, protection, fd, offset)
                            : read_all(mapping->start, size, fd, offset);
  if (error) return free_unmanaged(mapping), error;
  lock(&mappings_lock);
  mapping->next = mappings, mappings = mapping;
  unlock(&mappings_lock);
  return (long)mapping->start;
}

/* Calls `act` with each mapping's part of a range. The mapping ends if none of it is left. */
static long for_each_part(char *start, size_t size, void (*act)(struct mapping *, char *, size_t)) {
  if ((u64)start % PAGE) return -EINVAL;
  size_t left = size = align_up(size, PAGE);
  lock(&mappings_lock);
  for (struct mapping **link = &mappings, *mapping; left && (mapping = *link);) {
    u64 from = max_size((u64)start, (u64)mapping->start),
        to = min_size((u64)start + size, (u64)mapping->start + mapping->size);
    if (from < to) act(mapping, (char *)from, to - from), left -= to - from;
    if (mapping->still_mapped) {
      link = &mapping->next;
      continue;
    }
    *link = mapping->next;
    if (mapping->view) dispose(mapping->view), __dotnet_release(mapping->view);
    free_unmanaged(mapping);
  }
  unlock(&mappings_lock);
  return __outcome(0);
}

/* A part at either end is cut off, so that unmapping it again does not count twice. */
static void unmap(struct mapping *mapping, char *start, size_t size) {
  mapping->still_mapped -= min_size(size, mapping->still_mapped);
  if (start == mapping->start || start + size == mapping->start + mapping->size)
    mapping->size -= size;
  if (start == mapping->start) mapping->start += size;
}

static void flush(struct mapping *mapping, UNUSED char *start, UNUSED size_t size) {
  if (mapping->view) flush_view(mapping->view);
}

static void discard(struct mapping *mapping, char *start, size_t size) {
  if (mapping->is_anonymous) memset(start, 0, size);
}

long __sys_munmap(char *start, size_t size) { return for_each_part(start, size, unmap); }
long __sys_msync(char *start, size_t size) { return for_each_part(start, size, flush); }
long __sys_madvise(char *start, size_t size, int advice) {
  return advice == MADV_DONTNEED ? for_each_part(start, size, discard) : 0;
}
