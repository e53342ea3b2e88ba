/* The synchronisation objects of <pthread.h> and <threads.h>. All zeros is a valid initial state.
 */
#ifndef _BITS_THREADS_H
#define _BITS_THREADS_H
typedef struct {
  int __lock;
  unsigned __depth;
  int __owner, __unused, __type;
  long __reserved[2];
} __mutex_t;
typedef struct {
  unsigned __sequence;
  int __waiters, __clock;
  long __reserved[4];
} __cond_t;
#endif
