/* A compiled regular expression: a program for the backtracking machine in regexec.c. */
#pragma once
#include "pattern/bracket.h"
#include <regex.h>

enum operation {
  /* These consume a character. `value` is the character, or the index of the set. */
  CHARACTER,
  SET,
  /* Goes on at `value` or, failing that, at `other`. */
  SPLIT,
  JUMP,
  /* Records the position in slot `value`. Group n has slots 2n and 2n + 1. */
  SAVE,
  /* Goes on at `other` unless the position has moved since slot `value` was saved. */
  LEAVE_IF_STUCK,
  BACK_REFERENCE,
  /* `value` is one of ^ $ or the letter of a GNU escape: b B < > ` ' */
  ASSERT,
  MATCH,
};

struct instruction {
  enum operation operation;
  u32 value, other;
  /* For SPLIT, its number among them. */
  u32 split;
};

struct set {
  /* For ASCII. Other characters are tested against the expression's text. */
  bool has[128];
  const char *expression;
};

struct __regex {
  struct instruction *code;
  struct set *sets;
  char *pattern;
  u32 size, set_count, split_count, slot_count;
  int flags, bracket_flags;
  bool has_back_references;
  /* The bytes with which a match may start, unless it may be empty. */
  bool may_be_empty, starts[256];
};

ALWAYS_INLINE bool set_has(const struct __regex *regex, const struct set *set, u32 c) {
  return c < 128 ? set->has[c] : __match_bracket(set->expression, c, regex->bracket_flags).matches;
}
