/* What System V's shared memory, semaphores and message queues have in common. */
#ifndef _SYS_IPC_H
#define _SYS_IPC_H
#include <sys/types.h>
struct ipc_perm {
  key_t __key;
  uid_t uid;
  gid_t gid;
  uid_t cuid;
  gid_t cgid;
  mode_t mode;
  unsigned long __reserved[3];
};
#define IPC_CREAT 01000
#define IPC_EXCL 02000
#define IPC_NOWAIT 04000
#define IPC_PRIVATE 0
#define IPC_RMID 0
#define IPC_SET 01
#define IPC_STAT 02
key_t ftok(const char *, int);
#endif
