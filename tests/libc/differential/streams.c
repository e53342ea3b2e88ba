/* Random operations on a file through stdio, and sorting and random numbers. */
#include "seeded.h"
#include <sys/stat.h>

static int by_key(const void *a, const void *b) {
  return *(const unsigned char *)a % 16 - *(const unsigned char *)b % 16;
}

static unsigned digest(const char *bytes, size_t size) {
  unsigned hash = 0;
  while (size--) hash = hash * 31 + (unsigned char)*bytes++;
  return hash;
}

static char data[20000];

static int any_size(void) { return below(3) ? below(50) : below(sizeof data - 1); }

static void read_something(FILE *file) {
  int c;
  switch (below(4)) {
  case 0:
    printf("%d ", c = getc(file));
    if (c != EOF && below(2))
      printf("%d ", ungetc(below(2) ? c : '!', file)), printf("%d ", getc(file));
    break;
  case 1: printf("%x ", digest(data, fread(data, 1, any_size(), file))); break;
  case 2: printf("%x ", fgets(data, any_size() + 2, file) ? digest(data, strlen(data)) : 0); break;
  default: {
    char *line = NULL;
    printf("%zd ", getline(&line, &(size_t){0}, file));
    free(line);
  }
  }
}

static void write_something(FILE *file) {
  random_text(data, any_size(), "abcdefghijklmnopqrstuvwxyz\n");
  switch (below(3)) {
  case 0: printf("%d ", putc('x', file)); break;
  case 1: printf("%zu ", fwrite(data, 1, strlen(data), file)); break;
  default: printf("%d ", fprintf(file, "%s%5d", data, below(100)));
  }
}

static void run_case(void) {
  static FILE *file;
  static int writing;
  if (!file || below(40) == 0) {
    if (file) fclose(file);
    file = fopen("file", file ? PICK("w+", "r+", "a+") : "w+");
    if (below(2)) setvbuf(file, NULL, below(3), 100);
  }
  if (below(3) == 0) {
    writing = below(2);
    int whence = below(3), distance = any_size();
    printf("%d ", fseek(file, whence == SEEK_SET || below(4) == 0 ? distance : -distance, whence));
    fseek(file, 0, SEEK_CUR);
  }
  if (writing)
    write_something(file);
  else
    read_something(file);
  printf("%ld %d %d ", ftell(file), !!feof(file), !!ferror(file));
  if (below(10) == 0) {
    struct stat status;
    fflush(file);
    fstat(fileno(file), &status);
    printf("%ld ", (long)status.st_size);
  }

  size_t size = (int[]){1, 4, 8, 12, 40}[below(5)], count = below(400);
  qsort(random_text(data, size * count, "abcdefghijklmnopqrstuvwxyz0123456789"), count, size,
        by_key);
  printf("%x ", digest(data, size * count));
  unsigned seed = bits();
  if (below(9) == 0) srand(seed), srand48(seed);
  printf("%d ", rand());
  printf("%ld %d %ld", random(), rand_r(&seed), mrand48());
}
