/* Semaphores. */
#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H
#include <bits/timespec.h>
#include <sys/types.h>
typedef struct {
  unsigned long __state, __reserved[3];
} sem_t;
#define SEM_FAILED ((sem_t *)0)
int sem_init(sem_t *, int, unsigned), sem_destroy(sem_t *), sem_getvalue(sem_t *, int *);
int sem_post(sem_t *), sem_wait(sem_t *), sem_trywait(sem_t *),
    sem_timedwait(sem_t *, const struct timespec *);
sem_t *sem_open(const char *, int, ...);
int sem_close(sem_t *), sem_unlink(const char *);
#endif
