/* The program's arguments and environment, for a dylib. */
#ifndef _CRT_EXTERNS_H
#define _CRT_EXTERNS_H
char ***_NSGetArgv(void), ***_NSGetEnviron(void);
int *_NSGetArgc(void);
#endif
