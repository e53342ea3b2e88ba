/* The opaque types of POSIX threads. Each starts with a signature of its kind. */
#ifndef _BITS_THREADS_H
#define _BITS_THREADS_H
#define __RCC_OPAQUE(tag, size)                                                                    \
  struct tag {                                                                                     \
    long __sig;                                                                                    \
    char __opaque[size];                                                                           \
  }
typedef struct _opaque_pthread_t *pthread_t;
typedef __RCC_OPAQUE(_opaque_pthread_attr_t, 56) pthread_attr_t;
typedef __RCC_OPAQUE(_opaque_pthread_mutex_t, 56) pthread_mutex_t;
typedef __RCC_OPAQUE(_opaque_pthread_mutexattr_t, 8) pthread_mutexattr_t;
typedef __RCC_OPAQUE(_opaque_pthread_cond_t, 40) pthread_cond_t;
typedef __RCC_OPAQUE(_opaque_pthread_condattr_t, 8) pthread_condattr_t;
typedef __RCC_OPAQUE(_opaque_pthread_rwlock_t, 192) pthread_rwlock_t;
typedef __RCC_OPAQUE(_opaque_pthread_rwlockattr_t, 16) pthread_rwlockattr_t;
typedef __RCC_OPAQUE(_opaque_pthread_once_t, 8) pthread_once_t;
typedef unsigned long pthread_key_t;
#endif
