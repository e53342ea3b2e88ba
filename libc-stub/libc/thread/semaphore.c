/* Semaphores. One word holds the value, in its low half, and the number of waiters, so that a post
 * need not touch the semaphore after a waiter may have destroyed it. */
#include "thread/thread.h"
#include <fcntl.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ONE_WAITER (1UL << 32)

int sem_init(sem_t *semaphore, UNUSED int shared, unsigned value) {
  *semaphore = (sem_t){value, {0}};
  return value > SEM_VALUE_MAX ? fail(EINVAL) : 0;
}

int sem_destroy(UNUSED sem_t *semaphore) { return 0; }
int sem_getvalue(sem_t *semaphore, int *value) {
  return *value = (u32)LOAD(&semaphore->__state), 0;
}

int sem_post(sem_t *semaphore) {
  u64 state;
  do
    if ((u32)(state = LOAD(&semaphore->__state)) == SEM_VALUE_MAX) return fail(EOVERFLOW);
  while (!REPLACE(&semaphore->__state, state, state + 1));
  if (state >= ONE_WAITER) futex_wake(&semaphore->__state, 1, SHARED);
  return 0;
}

static bool take(sem_t *semaphore) {
  for (u64 state; (u32)(state = LOAD(&semaphore->__state));)
    if (REPLACE(&semaphore->__state, state, state - 1)) return true;
  return false;
}

static void stop_waiting(void *semaphore) { ADD(&((sem_t *)semaphore)->__state, -ONE_WAITER); }

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
  if (take(semaphore)) return 0;
  int error = 0;
  ADD(&semaphore->__state, ONE_WAITER);
  pthread_cleanup_push(stop_waiting, semaphore);
  while (!error && !take(semaphore))
    error = futex_wait(&semaphore->__state, 0, deadline, SHARED | CANCELLABLE);
  pthread_cleanup_pop(true);
  return error ? fail(error) : 0;
}

int sem_wait(sem_t *semaphore) { return sem_timedwait(semaphore, NULL); }
int sem_trywait(sem_t *semaphore) { return take(semaphore) ? 0 : fail(EAGAIN); }

char *__shared_memory_path(char path[NAME_MAX + 16], const char *prefix, const char *name);

/* A named semaphore is a mapped file. Opening it again must give the same address. */
static struct named {
  struct named *next;
  sem_t *semaphore;
  ino_t inode;
  size_t uses;
} *opened;
static int opened_lock;

/* The file is filled under another name and then linked, so that no one sees it half made. */
static int create(const char *path, mode_t mode, unsigned value) {
  char temporary[] = "/dev/shm/sem.XXXXXX";
  sem_t initial;
  int fd = sem_init(&initial, true, value) || !*mktemp(temporary)
               ? -1
               : open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (fd < 0) return -1;
  if (write(fd, &initial, sizeof initial) < 0 || link(temporary, path)) sys(close, fd), fd = -1;
  sys(unlinkat, AT_FDCWD, temporary, 0);
  return fd;
}

static sem_t *map_once(int fd) {
  struct stat status;
  if (fstat(fd, &status)) return SEM_FAILED;
  struct named *entry = opened;
  while (entry && entry->inode != status.st_ino) entry = entry->next;
  if (entry) return entry->uses++, entry->semaphore;
  if (!(entry = malloc(sizeof *entry))) return SEM_FAILED;
  *entry =
      (struct named){opened, mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0),
                     status.st_ino, 1};
  if (entry->semaphore == MAP_FAILED) return free(entry), SEM_FAILED;
  return (opened = entry)->semaphore;
}

sem_t *sem_open(const char *name, int flags, ...) {
  char path[NAME_MAX + 16];
  if (!__shared_memory_path(path, "sem.", name)) return SEM_FAILED;
  int fd = -1;
  if (flags & O_CREAT) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = va_arg(arguments, mode_t);
    fd = create(path, mode, va_arg(arguments, unsigned));
    va_end(arguments);
    if (fd < 0 && (errno != EEXIST || flags & O_EXCL)) return SEM_FAILED;
  }
  if (fd < 0 && (fd = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC)) < 0) return SEM_FAILED;
  lock(&opened_lock);
  sem_t *semaphore = map_once(fd);
  unlock(&opened_lock);
  sys(close, fd);
  return semaphore;
}

int sem_close(sem_t *semaphore) {
  lock(&opened_lock);
  struct named **link = &opened;
  while (*link && (*link)->semaphore != semaphore) link = &(*link)->next;
  struct named *entry = *link;
  int result = entry ? 0 : fail(EINVAL);
  if (entry && !--entry->uses) {
    *link = entry->next;
    munmap(semaphore, sizeof *semaphore);
    free(entry);
  }
  unlock(&opened_lock);
  return result;
}

int sem_unlink(const char *name) {
  char path[NAME_MAX + 16];
  return __shared_memory_path(path, "sem.", name) ? unlink(path) : -1;
}
