/* System V's shared memory, semaphores and message queues. */
#include "internal.h"
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>

key_t ftok(const char *path, int project) {
  struct stat status;
  return stat(path, &status) ? -1
                             : (key_t)((status.st_ino & 0xffff) | (status.st_dev & 0xff) << 16 |
                                       (u32)project << 24);
}

int shmget(key_t key, size_t size, int flags) { return checked(sys(shmget, key, size, flags)); }
int shmctl(int id, int command, struct shmid_ds *status) {
  return checked(sys(shmctl, id, command, status));
}
void *shmat(int id, const void *address, int flags) {
  return (void *)checked(sys(shmat, id, address, flags));
}
int shmdt(const void *address) { return checked(sys(shmdt, address)); }
int semget(key_t key, int count, int flags) { return checked(sys(semget, key, count, flags)); }
int semop(int id, struct sembuf *operations, size_t count) {
  return checked(sys(semop, id, operations, count));
}

int semctl(int id, int number, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  long argument = va_arg(arguments, long);
  va_end(arguments);
  return checked(sys(semctl, id, number, command, argument));
}

int msgget(key_t key, int flags) { return checked(sys(msgget, key, flags)); }
int msgctl(int id, int command, struct msqid_ds *status) {
  return checked(sys(msgctl, id, command, status));
}
int msgsnd(int id, const void *message, size_t size, int flags) {
  return checked(sys_wait(msgsnd, id, message, size, flags));
}
ssize_t msgrcv(int id, void *message, size_t size, long type, int flags) {
  return checked(sys_wait(msgrcv, id, message, size, type, flags));
}
