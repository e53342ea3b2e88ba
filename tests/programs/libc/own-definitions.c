/* A strict program may use POSIX's names for itself, and any program may replace the allocator. */
// flags: -std=c17 -fno-builtin
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "check.h"

int read = 1, write = 2, open = 3, close = 4, environ = 5, timezone = 6, mmap = 7, strnlen = 8;
int getline(void) { return 9; }
int tzset = 10, clock_gettime = 11;

static _Alignas(16) char arena[1 << 16];
static size_t used;

void *malloc(size_t size) {
  return arena + (used += (size + 15) / 16 * 16) - (size + 15) / 16 * 16;
}
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *old, size_t size) {
  return old ? memmove(malloc(size), old, size) : malloc(size);
}
void free(void *block) {}

int main(void) {
  char line[32];
  FILE *file = tmpfile();
  CHECK(file && used && fprintf(file, "%.3s\n", "abcdef") == 4);
  rewind(file);
  CHECK(fgets(line, sizeof line, file) && !strcmp(line, "abc\n") && !fclose(file));
  CHECK(!getenv("NO_SUCH_VARIABLE") && localtime(&(time_t){time(NULL)}));
  CHECK(strftime(line, sizeof line, "%Y%Z", &(struct tm){0}));
  CHECK(read + write + open + close + environ + timezone + mmap + strnlen + getline() == 45);
}
