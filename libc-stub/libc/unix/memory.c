/* Mappings, the program break and shared memory. */
#include "internal.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
  return (void *)checked(sys(mmap, address, size, protection, flags, fd, offset));
}
ALIAS(mmap64, mmap);

void *mremap(void *address, size_t old_size, size_t size, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  void *target = flags & MREMAP_FIXED ? va_arg(arguments, void *) : NULL;
  va_end(arguments);
  return (void *)checked(sys(mremap, address, old_size, size, flags, target));
}

int munmap(void *address, size_t size) { return checked(sys(munmap, address, size)); }
int mprotect(void *address, size_t size, int protection) {
  return checked(sys(mprotect, address, size, protection));
}
int msync(void *address, size_t size, int flags) {
  return checked(sys_wait(msync, address, size, flags));
}
int madvise(void *address, size_t size, int advice) {
  return checked(sys(madvise, address, size, advice));
}
int mincore(void *address, size_t size, unsigned char *pages) {
  return checked(sys(mincore, address, size, pages));
}
int mlock(const void *address, size_t size) { return checked(sys(mlock, address, size)); }
int munlock(const void *address, size_t size) { return checked(sys(munlock, address, size)); }
int mlockall(int flags) { return checked(sys(mlockall, flags)); }
int munlockall(void) { return checked(sys(munlockall)); }
int memfd_create(const char *name, unsigned flags) {
  return checked(sys(memfd_create, name, flags));
}

/* POSIX's advice must not lose data, as Linux's MADV_DONTNEED does. */
int posix_madvise(void *address, size_t size, int advice) {
  return advice == POSIX_MADV_DONTNEED ? 0 : -sys(madvise, address, size, advice);
}

/* malloc leaves the break to the program. */
int brk(void *end) { return (u64)sys(brk, end) < (u64)end ? fail(ENOMEM) : 0; }

void *sbrk(intptr_t increment) {
  char *old = (char *)sys(brk, 0);
  return increment && sys(brk, old + increment) != (long)(old + increment)
             ? (void *)(long)fail(ENOMEM)
             : old;
}

/* Returns `path`, or null if the name is not valid. */
char *__shared_memory_path(char path[NAME_MAX + 16], const char *prefix, const char *name) {
  name += strspn(name, "/");
  if (!*name || strchr(name, '/')) return fail_null(EINVAL);
  if (strlen(prefix) + strlen(name) > NAME_MAX) return fail_null(ENAMETOOLONG);
  return strcat(strcat(strcpy(path, "/dev/shm/"), prefix), name);
}

int shm_open(const char *name, int flags, mode_t mode) {
  char path[NAME_MAX + 16];
  return __shared_memory_path(path, "", name)
             ? checked(sys(openat, AT_FDCWD, path, flags | O_NOFOLLOW | O_CLOEXEC, mode))
             : -1;
}

int shm_unlink(const char *name) {
  char path[NAME_MAX + 16];
  return __shared_memory_path(path, "", name) ? checked(sys(unlinkat, AT_FDCWD, path, 0)) : -1;
}
