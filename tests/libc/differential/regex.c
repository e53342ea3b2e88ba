/* Random patterns, basic and extended. Submatches are shown only for patterns on which glibc
 * follows POSIX: those that neither repeat a group nor have alternatives. */
#include "seeded.h"
#include <regex.h>

static int extended, groups, ambiguous, optionals;

static void put_operator(char *pattern, const char *operator) {
  strcat(strcat(pattern, extended ? "" : "\\"), operator);
}

static void put_sequence(char *pattern, int depth) {
  for (int count = 1 + below(3); count--;) {
    int is_group = depth < 2 && below(4) == 0, optionals_before = optionals;
    if (is_group) {
      groups++;
      put_operator(pattern, "(");
      put_sequence(pattern, depth + 1);
      while (below(3) == 0)
        ambiguous = 1, put_operator(pattern, "|"), put_sequence(pattern, depth + 1);
      put_operator(pattern, ")");
    } else {
      strcat(pattern, PICK("a", "a", "b", "c", "A", ".", "[ab]", "[^a]", "[a-c]", "[[:space:]]",
                           "\\w", "\\.", "[]x]"));
    }
    // glibc can loop for ever on a repeated group that may be empty.
    int repeat = optionals > optionals_before ? 8 : below(9);
    optionals += repeat < 4 && repeat != 1;
    ambiguous |= is_group && repeat < 4;
    if (repeat == 0) strcat(pattern, "*");
    if (repeat == 1 || repeat == 2) put_operator(pattern, repeat == 1 ? "+" : "?");
    if (repeat == 3)
      put_operator(pattern, PICK("{2", "{1,", "{0,2", "{2,3")), put_operator(pattern, "}");
  }
}

static void run_case(void) {
  char pattern[2000] = "", text[40];
  extended = below(2), groups = ambiguous = 0;
  int flags = extended * REG_EXTENDED;
  flags |= below(5) ? 0 : REG_ICASE;
  flags |= below(2) ? 0 : REG_NEWLINE;
  strcat(pattern, PICK("", "", "", "", "^", "\\b", "\\<"));
  put_sequence(pattern, 0);
  if (groups && !ambiguous && below(3) == 0) strcat(pattern, "\\1");
  strcat(pattern, PICK("", "", "", "", "$", "\\>"));
  if (below(20) == 0)
    strcat(pattern, extended ? PICK("(", "[a", "a{2,1}", "\\", "[[:x:]]", "[z-a]", "\\9")
                             : PICK("\\(", "\\)", "a\\{1"));

  regex_t compiled;
  int error = regcomp(&compiled, pattern, flags);
  printf("%s %d %d", pattern, flags, error);
  if (error) return;
  for (int i = 0; i < 6; i++) {
    regmatch_t matches[4];
    random_text(text, below(14), flags & REG_NEWLINE ? "aaabbcA .\n" : "aaabbcA .");
    int options = below(4) ? 0 : below(4), status = regexec(&compiled, text, 4, matches, options);
    printf(" '%s' %d %d%d", text, options, status, regexec(&compiled, text, 0, NULL, options));
    for (int j = 0; !status && j < (ambiguous ? 1 : 4); j++)
      printf("(%d,%d)", (int)matches[j].rm_so, (int)matches[j].rm_eo);
  }
  regfree(&compiled);
}
