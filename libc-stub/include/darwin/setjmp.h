/* Non-local jumps (C17 7.13). */
#ifndef _SETJMP_H
#define _SETJMP_H
#ifdef __x86_64__
typedef int jmp_buf[37], sigjmp_buf[38];
#else
typedef int jmp_buf[48], sigjmp_buf[49];
#endif
__attribute__((__returns_twice__)) int setjmp(jmp_buf), _setjmp(jmp_buf),
    sigsetjmp(sigjmp_buf, int);
__attribute__((__noreturn__)) void longjmp(jmp_buf, int), _longjmp(jmp_buf, int),
    siglongjmp(sigjmp_buf, int);
#endif
