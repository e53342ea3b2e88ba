/* GNU's error reporter. */
#ifndef _ERROR_H
#define _ERROR_H
#include <features.h>
void error(int, int, const char *, ...) __RCC_PRINTF(3, 4);
extern unsigned error_message_count;
#endif
