/* Bracket expressions. Ranges go by code point, and each character is its own equivalence class. */
#include "pattern/bracket.h"
#include <regex.h>
#include <string.h>

/* A character or, if `class` is nonzero, a class. */
struct element {
  u32 character;
  wctype_t class;
};

static int read_element(const char **at, int flags, struct element *element) {
  *element = (struct element){0};
  char kind = **at == '[' ? (*at)[1] : 0;
  if (kind != ':' && kind != '.' && kind != '=') {
    *at += **at == '\\' && flags & BRACKET_ESCAPES;
    if (!**at) return REG_EBRACK;
    element->character = read_character(at, 4, flags & BRACKET_UTF8);
    return 0;
  }
  const char *name = *at + 2, *end = *name ? strstr(name + 1, (char[]){kind, ']', 0}) : NULL;
  if (!end) return REG_EBRACK;
  *at = end + 2;
  if (kind != ':') {
    element->character = read_character(&name, 4, flags & BRACKET_UTF8);
    return name == end ? 0 : REG_ECOLLATE;
  }
  char class[8] = "";
  element->class = wctype(strncat(class, name, min_size(end - name, sizeof class - 1)));
  return element->class ? 0 : REG_ECTYPE;
}

struct bracket_match __match_bracket(const char *at, u32 c, int flags) {
  struct bracket_match result = {.negated =
                                     *at == '^' || (*at == '!' && flags & BRACKET_BANG_NEGATES)};
  bool folds = flags & BRACKET_FOLDS_CASE;
  u32 forms[] = {c, folds ? towlower(c) : c, folds ? towupper(c) : c};
  at += result.negated;
  do {
    struct element first, last;
    if ((result.error = read_element(&at, flags, &first))) return result;
    last = first;
    if (*at == '-' && at[1] != ']') {
      at++;
      if ((result.error = read_element(&at, flags, &last))) return result;
      // A shell pattern takes a reversed range as empty.
      if (!(flags & BRACKET_BANG_NEGATES) &&
          (first.class || last.class || last.character < first.character))
        return result.error = REG_ERANGE, result;
    }
    // A shell pattern does not fold case in a class.
    for (int i = 0; i < (first.class && flags & BRACKET_BANG_NEGATES ? 1 : 3); i++)
      result.matches |= first.class ? iswctype(forms[i], first.class)
                                    : first.character <= forms[i] && forms[i] <= last.character;
  } while (*at != ']');
  result.end = at + 1;
  result.matches ^= result.negated;
  return result;
}
