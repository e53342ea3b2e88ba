/* Assertions for the end-to-end programs. It needs no header, so that a test of the language does
   not depend on the library's. */
#ifndef CHECK_H
#define CHECK_H

int dprintf(int, const char *, ...);
void exit(int);

#define CHECK(...)                                                                                 \
  ((__VA_ARGS__) ? (void)0                                                                         \
                 : (dprintf(2, "%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__), exit(1)))

#endif
