/* Random bytes. */
#ifndef _SYS_RANDOM_H
#define _SYS_RANDOM_H
#include <bits/types.h>

int getentropy(void *, size_t);
#endif
