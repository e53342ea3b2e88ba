/* Command-line options, with GNU's behaviour: unless POSIXLY_CORRECT is set or the option string
 * starts with '+' or '-', operands are moved behind the options. */
#include "internal.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

/* What is left of a word of short options. */
static char *cluster;
/* The operands that have been passed over, and must move behind the options since. */
static int operands_start, operands_end;

struct scan {
  int argc;
  char **argv;
  const char *letters;
  bool quiet;
};

static void reverse(char **argv, int start, int end) {
  while (start < --end) {
    char *word = argv[start];
    argv[start++] = argv[end], argv[end] = word;
  }
}

static void move_operands(char **argv) {
  if (operands_end > optind || operands_start == operands_end) {
    operands_start = operands_end = optind;
    return;
  }
  reverse(argv, operands_start, operands_end);
  reverse(argv, operands_end, optind);
  reverse(argv, operands_start, optind);
  operands_start += optind - operands_end;
  operands_end = optind;
}

static bool is_operand(const char *word) { return word[0] != '-' || !word[1]; }

#define COMPLAIN(scan, format, ...)                                                                \
  ((scan)->quiet || !opterr ? 0 : fprintf(stderr, "%s: " format "\n", (scan)->argv[0], __VA_ARGS__))

static int read_short(const struct scan *scan) {
  char letter = *cluster++;
  const char *entry = letter == ':' ? NULL : strchr(scan->letters, letter);
  if (entry && entry[1] == ':' && *cluster) optarg = cluster, cluster = "";
  if (!*cluster) optind++;
  if (!entry) return optopt = letter, COMPLAIN(scan, "invalid option -- '%c'", letter), '?';
  if (entry[1] != ':' || entry[2] == ':' || optarg) return letter;
  if (optind < scan->argc) return optarg = scan->argv[optind++], letter;
  optopt = letter;
  COMPLAIN(scan, "option requires an argument -- '%c'", letter);
  return scan->quiet ? ':' : '?';
}

/* The option of that name or, failing that, the one that it abbreviates. */
static const struct option *find_long(const struct option *options, const char *name, size_t length,
                                      bool *ambiguous) {
  const struct option *found = NULL;
  for (*ambiguous = false; options->name; options++) {
    if (strncmp(options->name, name, length)) continue;
    if (!options->name[length]) return *ambiguous = false, options;
    if (!found) found = options;
    *ambiguous |= found->has_arg != options->has_arg || found->flag != options->flag ||
                  found->val != options->val;
  }
  return found;
}

static int read_long(const struct scan *scan, const struct option *options, int *index) {
  char *word = scan->argv[optind];
  int dashes = word[1] == '-' ? 2 : 1;
  char *name = word + dashes, *end = name + strcspn(name, "=");
  bool ambiguous;
  const struct option *option = find_long(options, name, end - name, &ambiguous);
  if (!option && dashes == 1 && strchr(scan->letters, *name))
    return cluster = name, read_short(scan);
  optind++;
  if (!option || ambiguous) {
    if (ambiguous)
      COMPLAIN(scan, "option '%s' is ambiguous", word);
    else
      COMPLAIN(scan, "unrecognized option '%s'", word);
    return optopt = 0, '?';
  }
  if (*end && option->has_arg == no_argument)
    return optopt = option->val,
           COMPLAIN(scan, "option '%.*s%s' doesn't allow an argument", dashes, word, option->name),
           '?';
  if (*end) {
    optarg = end + 1;
  } else if (option->has_arg == required_argument) {
    if (optind >= scan->argc)
      return optopt = option->val,
             COMPLAIN(scan, "option '%.*s%s' requires an argument", dashes, word, option->name),
             scan->quiet ? ':' : '?';
    optarg = scan->argv[optind++];
  }
  if (index) *index = option - options;
  return option->flag ? (*option->flag = option->val, 0) : option->val;
}

static int next_option(int argc, char *const *words, const char *letters,
                       const struct option *options, int *index, bool single_dash) {
  char ordering = *letters == '+' || *letters == '-' ? *letters++
                  : __getenv("POSIXLY_CORRECT")      ? '+'
                                                     : 0;
  char **argv = (char **)words;
  struct scan scan = {argc, argv, letters, *letters == ':'};
  optarg = NULL;
  if (!optind) optind = 1, cluster = NULL, operands_start = operands_end = 0;
  if (cluster && *cluster) return read_short(&scan);

  move_operands(argv);
  while (!ordering && optind < argc && is_operand(argv[optind])) operands_end = ++optind;
  bool terminated = optind < argc && !strcmp(argv[optind], "--");
  if (terminated) optind++, move_operands(argv);
  if (terminated || optind >= argc) return optind = operands_end = operands_start, -1;
  char *word = argv[optind];
  if (is_operand(word)) return ordering == '+' ? -1 : (optarg = argv[optind++], 1);
  if (options && (word[1] == '-' || (single_dash && (word[2] || !strchr(letters, word[1])))))
    return read_long(&scan, options, index);
  cluster = word + 1;
  return read_short(&scan);
}

int getopt(int argc, char *const argv[], const char *letters) {
  return next_option(argc, argv, letters, NULL, NULL, false);
}
int getopt_long(int argc, char *const argv[], const char *letters, const struct option *options,
                int *index) {
  return next_option(argc, argv, letters, options, index, false);
}
int getopt_long_only(int argc, char *const argv[], const char *letters,
                     const struct option *options, int *index) {
  return next_option(argc, argv, letters, options, index, true);
}

int getsubopt(char **rest, char *const *names, char **value) {
  char *option = *value = *rest;
  if (!*option) return -1;
  *rest += strcspn(option, ",");
  if (**rest) *(*rest)++ = 0;
  size_t length = strcspn(option, "=");
  for (int i = 0; names[i]; i++)
    if (!strncmp(option, names[i], length) && !names[i][length])
      return *value = option[length] ? option + length + 1 : NULL, i;
  return -1;
}
