/* The parts of a path (POSIX). */
#ifndef _LIBGEN_H
#define _LIBGEN_H
char *dirname(char *);
#endif
