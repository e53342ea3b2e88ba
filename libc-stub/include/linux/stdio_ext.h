/* Queries about the state of a stream, as on Solaris and in glibc. */
#ifndef _STDIO_EXT_H
#define _STDIO_EXT_H
#include <stdio.h>
size_t __fbufsize(FILE *), __fpending(FILE *), __freadahead(FILE *);
int __flbf(FILE *), __freadable(FILE *), __fwritable(FILE *), __freading(FILE *),
    __fwriting(FILE *);
void __fpurge(FILE *), __fseterr(FILE *);
#endif
