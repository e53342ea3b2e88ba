/* Non-local jumps (C17 7.13). The buffer is no larger than glibc's. */
#ifndef _SETJMP_H
#define _SETJMP_H
#include <features.h>
typedef struct __jmp_buf_tag {
#ifdef __x86_64__
  unsigned long __registers[8];
#elif defined __aarch64__
  unsigned long __registers[22];
#else
  unsigned long __registers[26];
#endif
  unsigned long __mask_saved, __mask;
} jmp_buf[1];

int setjmp(jmp_buf) __attribute__((__returns_twice__));
#define setjmp setjmp
void longjmp(jmp_buf, int) __RCC_NORETURN;
#ifdef __RCC_POSIX
typedef jmp_buf sigjmp_buf;
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
int sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
void _longjmp(jmp_buf, int) __RCC_NORETURN;
void siglongjmp(sigjmp_buf, int) __RCC_NORETURN;
#endif
#endif
