/* getopt and its relatives, and <search.h>. */
#define _GNU_SOURCE
#include <getopt.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "check.h"

static void parse(const char *letters, int long_only, const char *line) {
  static const struct option options[] = {{"verbose", 0, NULL, 'v'},
                                          {"version", 0, NULL, 'V'},
                                          {"output", 1, NULL, 'o'},
                                          {"color", 2, NULL, 'c'},
                                          {0}};
  char *argv[16] = {"program"}, *words = strdup(line);
  int argc = 1;
  while ((argv[argc] = strsep(&words, " "))) argc++;
  optind = opterr = 0;
  printf("%s %s:", letters, line);
  for (int c; (c = (long_only ? getopt_long_only : getopt_long)(argc, argv, letters, options,
                                                                NULL)) != -1;) {
    printf(" %c", c == 1 ? '#' : c);
    if (c == '?' || c == ':')
      printf("(%c)", optopt ? optopt : '-');
    else if (optarg)
      printf("=%s", optarg);
  }
  while (optind < argc) printf(" [%s]", argv[optind++]);
  puts("");
}

static int compare(const void *a, const void *b) { return (long)a - (long)b; }
static long previous = -1, visited;

static void visit(const void *node, VISIT when, int depth) {
  if (when != postorder && when != leaf) return;
  CHECK(*(long *)node > previous && depth < 20);
  previous = *(long *)node, visited++;
}

int main(void) {
  parse("ab:c::", 0, "x -ab1 y -b 2 -c -c3 z -- -a w");
  parse("+ab:", 0, "-a x -b 1");
  parse("-ab:", 0, "x -a - -b");
  parse(":ab:", 0, "-za -b");
  parse("a", 0,
        "--verb x --ver --output=1 --out 2 --color 3 --color=4 --verbose=5 --none --output");
  parse("av", 1, "-verbose -v -a -av -out=1");
  parse("a", 0, "x y");

  void *root = NULL;
  for (long i = 0; i < 1000; i++) CHECK(*(long *)tsearch((void *)i, &root, compare) == i);
  for (long i = 0; i < 1000; i += 3)
    CHECK(tdelete((void *)i, &root, compare) && !tfind((void *)i, &root, compare));
  twalk(root, visit);
  CHECK(visited == 666 && !tdelete((void *)3, &root, compare));
  CHECK(hcreate(10) && hsearch((ENTRY){"key", "value"}, ENTER) && !hsearch((ENTRY){"other"}, FIND));
  CHECK(!strcmp(hsearch((ENTRY){"key"}, FIND)->data, "value"));
}
