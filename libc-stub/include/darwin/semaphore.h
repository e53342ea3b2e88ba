/* Named semaphores (POSIX). macOS has no unnamed ones. */
#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H
typedef int sem_t;
#define SEM_FAILED ((sem_t *)-1)

int sem_post(sem_t *);
int sem_wait(sem_t *);
int sem_trywait(sem_t *);
sem_t *sem_open(const char *, int, ...);
int sem_close(sem_t *);
int sem_unlink(const char *);
#endif
