/* System V semaphores. */
#ifndef _SYS_SEM_H
#define _SYS_SEM_H
#include <sys/ipc.h>
#ifdef __x86_64__
struct semid_ds {
  struct ipc_perm sem_perm;
  time_t sem_otime, __padding, sem_ctime, __more_padding;
  unsigned long sem_nsems, __reserved[2];
};
#else
struct semid_ds {
  struct ipc_perm sem_perm;
  time_t sem_otime, sem_ctime;
  unsigned long sem_nsems, __reserved[2];
};
#endif
struct sembuf {
  unsigned short sem_num;
  short sem_op, sem_flg;
};
#define SEM_UNDO 4096
#define GETPID 11
#define GETVAL 12
#define GETALL 13
#define GETNCNT 14
#define GETZCNT 15
#define SETVAL 16
#define SETALL 17
int semget(key_t, int, int), semctl(int, int, int, ...), semop(int, struct sembuf *, size_t);
#endif
