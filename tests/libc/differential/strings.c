/* The string functions, at every alignment and against the end of a mapping. */
#include "seeded.h"
#include <fnmatch.h>
#include <libgen.h>
#include <sys/mman.h>

enum { AREA = 65536 };

/* A string that often ends, or starts, right beside an unmapped page. */
static char *place(int which, int length, const char *alphabet) {
  static char *areas[2];
  if (!areas[which]) {
    areas[which] =
        (char *)mmap(NULL, 3 * AREA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + AREA;
    mprotect(areas[which], AREA, PROT_READ | PROT_WRITE);
  }
  int gap = below(2) ? 0 : below(130);
  return random_text(areas[which] + (below(3) ? AREA - length - 1 - gap : gap), length, alphabet);
}

static int sign(int n) { return (n > 0) - (n < 0); }
static long offset(const void *found, const char *base) {
  return found ? (const char *)found - base : -1;
}

static unsigned digest(const char *bytes, int size) {
  unsigned hash = 0;
  while (size--) hash = hash * 31 + (unsigned char)*bytes++;
  return hash;
}

static void run_case(void) {
  const char *alphabet = PICK("ab", "aaaaaaaaaaaaaaaaaaaaab", "aAbB\x80\xff", "0019a.", "a/.",
                              "abcdefghijklmnopqrstuvwxyz");
  int a_size = below(4) ? below(70) : below(5000), b_size = below(2) ? below(8) : below(a_size + 2);
  char *a = place(0, a_size, alphabet), *b = place(1, b_size, alphabet);
  if (below(2) && b_size <= a_size)
    memcpy(b, a + (below(2) ? 0 : below(a_size - b_size + 1)), b_size);
  if (below(3) == 0 && b_size) b[below(b_size)] ^= 1;
  int c = below(8) ? one_of(alphabet) : below(2) * 'z', limit = below(a_size + 40),
      common = a_size < b_size ? a_size : b_size;
  printf("%zu %zu %zu %zu ", strlen(a), strnlen(a, limit), strspn(a, b), strcspn(a, b));
  printf("%d %d %d %d %d %d ", sign(strcmp(a, b)), sign(strncmp(a, b, limit)),
         sign(memcmp(a, b, common)), sign(strcasecmp(a, b)), sign(strncasecmp(b, a, limit)),
         sign(strverscmp(a, b)));
  const void *found[] = {strchr(a, c),          strrchr(a, c),
                         strchrnul(a, c),       memchr(a, c, a_size),
                         memrchr(a, c, a_size), memchr(a, 0, SIZE_MAX),
                         strpbrk(a, b),         strstr(a, b),
                         strcasestr(a, b),      memmem(a, a_size, b, b_size)};
  for (size_t i = 0; i < sizeof found / sizeof *found; i++) printf("%ld ", offset(found[i], a));

  static char copy[16000];
  int used = 2 * a_size + b_size + 200;
  char *to = copy + below(64);
  memset(copy, '#', used);
  strncpy(to, a, limit);
  strncat(strcat(stpcpy(to + below(9), b), a), a, limit);
  memset(to + limit % 9, c, below(b_size + 1));
  memcpy(to + limit % 7, a, below(a_size + 1));
  int from = below(100), target = below(100);
  memmove(copy + target, copy + from, below(a_size + 100));
  printf("%x ", digest(copy, used));
  if (a_size < 70) {
    printf("%s ", basename(strcpy(copy, a)));
    if (*a != '/') printf("%s ", dirname(strcpy(copy, a)));
    for (char *token = strtok(strcpy(copy, a), b); token; token = strtok(NULL, b))
      printf("[%s]", token);
  }

  char pattern[64] = "", name[8];
  for (int i = below(5); i--;)
    strcat(pattern, PICK("a", "B", "*", "*", "?", "/", ".", "[a-c]", "[!a]", "[]/]", "\\a", "\\*",
                         "[[:upper:]]", "[^.b]"));
  int flags = below(32);
  printf(" %s %s %d ", pattern, random_text(name, below(6), "aab/.B*]"), flags);
  printf("%d", fnmatch(pattern, name, flags));
}
