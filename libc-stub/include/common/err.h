/* BSD's error reporters. */
#ifndef _ERR_H
#define _ERR_H
#include <features.h>
void warn(const char *, ...) __RCC_PRINTF(1, 2);
void warnx(const char *, ...) __RCC_PRINTF(1, 2);
void vwarn(const char *, __builtin_va_list), vwarnx(const char *, __builtin_va_list);
void err(int, const char *, ...) __RCC_NORETURN __RCC_PRINTF(2, 3);
void errx(int, const char *, ...) __RCC_NORETURN __RCC_PRINTF(2, 3);
void verr(int, const char *, __builtin_va_list) __RCC_NORETURN;
void verrx(int, const char *, __builtin_va_list) __RCC_NORETURN;
#endif
