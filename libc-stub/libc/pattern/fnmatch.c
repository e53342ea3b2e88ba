/* Shell patterns. On a mismatch only the latest '*' takes one more character, since whatever an
 * earlier one could gain, it can too; so there is no exponential case. */
#include "pattern/bracket.h"
#include <fnmatch.h>
#include <regex.h>

/* Matches one element that is not '*', and advances past it. */
static bool match_one(const char **pattern, u32 c, bool wildcard_allowed, int flags) {
  bool utf8 = locale_is_utf8(), escapes = !(flags & FNM_NOESCAPE);
  if (**pattern == '?') return ++*pattern, wildcard_allowed;
  if (**pattern == '[') {
    struct bracket_match bracket = __match_bracket(
        *pattern + 1, c,
        BRACKET_BANG_NEGATES | (utf8 ? BRACKET_UTF8 : 0) | (escapes ? BRACKET_ESCAPES : 0) |
            (flags & FNM_CASEFOLD ? BRACKET_FOLDS_CASE : 0));
    // An unclosed bracket is an ordinary character.
    if (bracket.error != REG_EBRACK)
      return *pattern = bracket.end, !bracket.error && bracket.matches && wildcard_allowed;
  }
  *pattern += **pattern == '\\' && escapes;
  if (!**pattern) return false;
  u32 wanted = read_character(pattern, 4, utf8);
  return wanted == c || (flags & FNM_CASEFOLD && towlower(wanted) == towlower(c));
}

int fnmatch(const char *pattern, const char *name, int flags) {
  const char *at = name, *after_star = NULL, *star_end = NULL;
  bool utf8 = locale_is_utf8(), by_component = flags & FNM_PATHNAME;
  for (;;) {
    bool hidden =
        *at == '.' && flags & FNM_PERIOD && (at == name || (by_component && at[-1] == '/'));
    if (*pattern == '*') {
      if (hidden) return FNM_NOMATCH;
      after_star = ++pattern, star_end = at;
      continue;
    }
    if (!*pattern && (!*at || (*at == '/' && flags & FNM_LEADING_DIR))) return 0;
    if (*pattern && *at) {
      u32 c = read_character(&at, 4, utf8);
      bool separates = c == '/' && by_component;
      if (match_one(&pattern, c, !hidden && !separates, flags)) {
        if (separates) after_star = NULL;
        continue;
      }
    }
    if (!after_star || !*star_end || (*star_end == '/' && by_component)) return FNM_NOMATCH;
    read_character(&star_end, 4, utf8);
    pattern = after_star, at = star_end;
  }
}
