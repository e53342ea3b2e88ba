/* The parts of a path. POSIX's basename may change its argument; GNU's, in <string.h>, does not. */
#ifndef _LIBGEN_H
#define _LIBGEN_H
char *dirname(char *), *__xpg_basename(char *);
#define basename __xpg_basename
#endif
