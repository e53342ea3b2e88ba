/* Parses basic and extended regular expressions, with GNU's escapes, into a tree, and compiles
 * that. A counted repetition is compiled as so many copies. */
#include "pattern/regex.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 500, MAX_INSTRUCTIONS = 1 << 20, UNBOUNDED = -1 };

struct node {
  enum { LEAF, SEQUENCE, CHOICE, GROUP, REPEAT } kind;
  enum operation operation;
  /* A leaf's operand, or a group's number. */
  u32 value;
  int least, most, height;
  struct node *child, *next;
};

struct compiler {
  struct __regex *regex;
  const char *at;
  bool extended;
  int error, depth;
  u32 groups, closed_groups, capacity;
  struct node *free_nodes;
};

static struct node *reject(struct compiler *c, int error) {
  if (!c->error) c->error = error;
  return NULL;
}

static struct node *new_node(struct compiler *c, struct node node) {
  return *c->free_nodes = node, c->free_nodes++;
}
static struct node *leaf(struct compiler *c, enum operation operation, u32 value) {
  return new_node(c, (struct node){.kind = LEAF, .operation = operation, .value = value});
}

/* The length of the operator at the cursor, which in a basic expression has a backslash; or 0. */
static int sees(const struct compiler *c, char operator) {
  return c->extended ? *c->at == operator: 2 *(c->at[0] == '\\' && c->at[1] == operator);
}

static bool accept(struct compiler *c, char operator) {
  int length = sees(c, operator);
  c->at += length;
  return length;
}

/* `expression` follows a '['. With `end`, it is in the pattern, and that is where it ends. */
static struct node *set_leaf(struct compiler *c, const char *expression, const char **end) {
  struct __regex *regex = c->regex;
  struct set *set = &regex->sets[regex->set_count];
  struct bracket_match match;
  set->expression = expression;
  for (u32 i = 0; i < COUNT(set->has); i++) {
    match = __match_bracket(expression, i, regex->bracket_flags);
    if (match.error) return reject(c, match.error);
    set->has[i] = match.matches;
  }
  if (end) *end = match.end;
  if (end && match.negated && regex->flags & REG_NEWLINE) set->has['\n'] = false;
  return leaf(c, SET, regex->set_count++);
}

static struct node *literal(struct compiler *c) {
  u32 character = read_character(&c->at, 4, c->regex->bracket_flags & BRACKET_UTF8);
  return leaf(c, CHARACTER, c->regex->flags & REG_ICASE ? towlower(character) : character);
}

static struct node *escape(struct compiler *c) {
  char letter = *++c->at;
  if (!letter) return reject(c, REG_EESCAPE);
  if (!strchr("123456789bB<>`'wWsS", letter)) return literal(c);
  c->at++;
  if (is_digit(letter)) {
    c->regex->has_back_references = true;
    return c->closed_groups >> (letter - '0') & 1 ? leaf(c, BACK_REFERENCE, letter - '0')
                                                  : reject(c, REG_ESUBREG);
  }
  if (!strchr("wWsS", letter)) return leaf(c, ASSERT, letter);
  const char *negated = to_lower(letter) == 'w' ? "^[:alnum:]_]" : "^[:space:]]";
  return set_leaf(c, negated + (letter >= 'a'), NULL);
}

static struct node *parse_choice(struct compiler *c);

static struct node *parse_group(struct compiler *c) {
  u32 number = ++c->groups;
  if (++c->depth > MAX_DEPTH) return reject(c, REG_ESIZE);
  struct node *inside = parse_choice(c);
  c->depth--;
  if (!inside || !accept(c, ')')) return reject(c, REG_EPAREN);
  if (number < 10) c->closed_groups |= 1 << number;
  return new_node(
      c,
      (struct node){.kind = GROUP, .value = number, .child = inside, .height = inside->height + 1});
}

static bool ends_sequence(const struct compiler *c) {
  return !*c->at || sees(c, '|') || (sees(c, ')') && (c->depth || !c->extended));
}

/* In a basic expression ^ is special only first, and $ only last. */
static struct node *parse_atom(struct compiler *c, bool first) {
  if (accept(c, '(')) return parse_group(c);
  if (sees(c, '{') || (c->extended && strchr("*+?", *c->at))) return reject(c, REG_BADRPT);
  switch (*c->at++) {
  case '[': return set_leaf(c, c->at, &c->at);
  case '.': {
    struct node *any = set_leaf(c, "^\n]", NULL);
    bool *has = c->regex->sets[any->value].has;
    has[0] = false, has['\n'] = !(c->regex->flags & REG_NEWLINE);
    return any;
  }
  case '^':
    if (c->extended || first) return leaf(c, ASSERT, '^');
    break;
  case '$':
    if (c->extended || ends_sequence(c)) return leaf(c, ASSERT, '$');
    break;
  }
  return *--c->at == '\\' ? escape(c) : literal(c);
}

/* UNBOUNDED if there are no digits. */
static int parse_count(struct compiler *c) {
  int count = is_digit(*c->at) ? 0 : UNBOUNDED;
  while (is_digit(*c->at)) count = min_size(count * 10 + (*c->at++ - '0'), RE_DUP_MAX + 1);
  return count;
}

static void parse_interval(struct compiler *c, int *least, int *most) {
  *most = *least = parse_count(c);
  if (*c->at == ',') {
    c->at++;
    *most = parse_count(c);
    if (*least == UNBOUNDED) *least = 0;
  }
  if (!accept(c, '}')) reject(c, strchr(c->at, '}') ? REG_BADBR : REG_EBRACE);
  if (*least == UNBOUNDED || (*most != UNBOUNDED && *most < *least)) reject(c, REG_BADBR);
  if (*least > RE_DUP_MAX || *most > RE_DUP_MAX) reject(c, REG_ESIZE);
}

static struct node *parse_repeated(struct compiler *c, bool first) {
  struct node *node = parse_atom(c, first);
  while (!c->error && !(node->kind == LEAF && node->operation == ASSERT)) {
    int least = 0, most = UNBOUNDED;
    if (*c->at == '*')
      c->at++;
    else if (accept(c, '+'))
      least = 1;
    else if (accept(c, '?'))
      most = 1;
    else if (accept(c, '{'))
      parse_interval(c, &least, &most);
    else
      break;
    node = new_node(c, (struct node){.kind = REPEAT,
                                     .least = least,
                                     .most = most,
                                     .child = node,
                                     .height = node->height + 1});
    if (node->height > 4 * MAX_DEPTH) reject(c, REG_ESIZE);
  }
  return c->error ? NULL : node;
}

static void adopt(struct node *parent, struct node ***end, struct node *child) {
  **end = child;
  *end = &child->next;
  if (child->height >= parent->height) parent->height = child->height + 1;
}

static struct node *parse_choice(struct compiler *c) {
  struct node *choice = new_node(c, (struct node){.kind = CHOICE}), **choices_end = &choice->child;
  do {
    struct node *sequence = new_node(c, (struct node){.kind = SEQUENCE}), **end = &sequence->child;
    while (!ends_sequence(c)) {
      struct node *item = parse_repeated(c, !sequence->child);
      if (!item) return NULL;
      adopt(sequence, &end, item);
    }
    adopt(choice, &choices_end, sequence);
  } while (accept(c, '|'));
  return choice;
}

/* Returns its index; after an error, 0. */
static u32 emit(struct compiler *c, enum operation operation, u32 value, u32 other) {
  struct __regex *regex = c->regex;
  if (regex->size == c->capacity) {
    struct instruction *larger = c->capacity < MAX_INSTRUCTIONS
                                     ? realloc(regex->code, 2 * c->capacity * sizeof *larger)
                                     : NULL;
    if (larger)
      regex->code = larger, c->capacity *= 2;
    else
      reject(c, c->capacity < MAX_INSTRUCTIONS ? REG_ESPACE : REG_ESIZE);
  }
  if (c->error) return 0;
  regex->code[regex->size] =
      (struct instruction){operation, value, other, operation == SPLIT ? regex->split_count++ : 0};
  return regex->size++;
}

/* Forward branches wait in a chain through `other`, which ends at instruction 0. */
static void resolve(struct compiler *c, u32 chain) {
  while (chain && !c->error) {
    struct instruction *branch = &c->regex->code[chain];
    chain = branch->other;
    branch->other = c->regex->size;
  }
}

static u32 emit_optional(struct compiler *c, u32 chain) {
  return emit(c, SPLIT, c->regex->size + 1, chain);
}
static void compile(struct compiler *c, const struct node *node);

static void compile_repeat(struct compiler *c, const struct node *node) {
  struct __regex *regex = c->regex;
  bool loops = node->most == UNBOUNDED;
  u32 exits = 0;
  for (int i = loops; i < node->least && !c->error; i++) compile(c, node->child);
  for (int i = node->least; i < node->most && !c->error; i++)
    exits = emit_optional(c, exits), compile(c, node->child);
  if (loops) {
    if (!node->least) exits = emit_optional(c, exits);
    // Without back references, the machine's memory of where it has been ends empty loops.
    u32 start = regex->size, slot = regex->has_back_references ? regex->slot_count++ : 0;
    if (slot) emit(c, SAVE, slot, 0);
    compile(c, node->child);
    if (slot) exits = emit(c, LEAVE_IF_STUCK, slot, exits);
    exits = emit(c, SPLIT, start, exits);
  }
  resolve(c, exits);
}

static void compile(struct compiler *c, const struct node *node) {
  u32 exits = 0;
  switch (node->kind) {
  case LEAF: emit(c, node->operation, node->value, 0); break;
  case REPEAT: compile_repeat(c, node); break;
  case SEQUENCE:
    for (node = node->child; node; node = node->next) compile(c, node);
    break;
  case GROUP:
    emit(c, SAVE, 2 * node->value, 0);
    compile(c, node->child);
    emit(c, SAVE, 2 * node->value + 1, 0);
    break;
  case CHOICE:
    for (node = node->child; node->next; node = node->next) {
      u32 alternative = emit_optional(c, 0);
      compile(c, node);
      exits = emit(c, JUMP, 0, exits);
      resolve(c, alternative);
    }
    compile(c, node);
    resolve(c, exits);
  }
}

/* Follows every path from the start to the first instruction that consumes. */
static int find_starts(struct __regex *regex) {
  u32 *pending = malloc((2 * regex->size + 1) * sizeof *pending + regex->size), count = 1;
  if (!pending) return REG_ESPACE;
  bool *seen = memset(pending + 2 * regex->size + 1, 0, regex->size),
       folds = regex->flags & REG_ICASE;
  for (pending[0] = 0; count;) {
    u32 at = pending[--count];
    const struct instruction *next = &regex->code[at];
    if (seen[at]) continue;
    seen[at] = true;
    switch (next->operation) {
    case CHARACTER:
      if (next->value < 128)
        regex->starts[next->value] =
            regex->starts[folds ? (u32)to_upper(next->value) : next->value] = true;
      if (next->value >= 128 || folds) memset(regex->starts + 128, true, 128);
      break;
    case SET:
      for (int i = 0; i < 256; i++) regex->starts[i] |= i >= 128 || regex->sets[next->value].has[i];
      break;
    case SPLIT: pending[count++] = next->value, pending[count++] = next->other; break;
    case JUMP: pending[count++] = next->other; break;
    case BACK_REFERENCE:
    case MATCH: regex->may_be_empty = true; break;
    default: pending[count++] = at + 1;
    }
  }
  free(pending);
  return 0;
}

static int translate(struct __regex *regex, struct node *nodes, size_t *groups) {
  struct compiler c = {.regex = regex,
                       .at = regex->pattern,
                       .extended = regex->flags & REG_EXTENDED,
                       .capacity = 16,
                       .free_nodes = nodes};
  struct node *root = parse_choice(&c);
  if (*c.at) reject(&c, REG_EPAREN);
  if (c.error) return c.error;
  *groups = c.groups;
  regex->slot_count = 2 * (c.groups + 1);
  compile(&c, &(struct node){.kind = GROUP, .child = root});
  emit(&c, MATCH, 0, 0);
  return c.error ? c.error : find_starts(regex);
}

int regcomp(regex_t *result, const char *pattern, int flags) {
  size_t length = 0, sets = 1;
  for (; pattern[length]; length++)
    sets += pattern[length] == '[' || pattern[length] == '.' || pattern[length] == '\\';
  struct __regex *regex = calloc(1, sizeof *regex);
  *result = (regex_t){.__program = regex};
  if (!regex) return REG_ESPACE;
  regex->flags = flags;
  regex->bracket_flags =
      (locale_is_utf8() ? BRACKET_UTF8 : 0) | (flags & REG_ICASE ? BRACKET_FOLDS_CASE : 0);
  regex->pattern = strdup(pattern);
  regex->sets = malloc(sets * sizeof *regex->sets);
  regex->code = malloc(16 * sizeof *regex->code);
  // No character of the pattern makes more than two nodes.
  struct node *nodes = malloc((2 * length + 3) * sizeof *nodes);
  int error = regex->pattern && regex->sets && regex->code && nodes
                  ? translate(regex, nodes, &result->re_nsub)
                  : REG_ESPACE;
  free(nodes);
  if (error) regfree(result);
  return error;
}

void regfree(regex_t *compiled) {
  struct __regex *regex = compiled->__program;
  if (regex) free(regex->code), free(regex->sets), free(regex->pattern), free(regex);
  compiled->__program = NULL;
}

size_t regerror(int error, UNUSED const regex_t *compiled, char *buffer, size_t size) {
  static const char *const messages[] = {
      [REG_NOERROR] = "Success",
      [REG_NOMATCH] = "No match",
      [REG_BADPAT] = "Invalid regular expression",
      [REG_ECOLLATE] = "Invalid collating element",
      [REG_ECTYPE] = "Invalid character class name",
      [REG_EESCAPE] = "Trailing backslash",
      [REG_ESUBREG] = "Invalid back reference",
      [REG_EBRACK] = "Unmatched [",
      [REG_EPAREN] = "Unmatched parenthesis",
      [REG_EBRACE] = "Unmatched {",
      [REG_BADBR] = "Invalid repetition count",
      [REG_ERANGE] = "Invalid range end",
      [REG_ESPACE] = "Out of memory",
      [REG_BADRPT] = "Nothing to repeat",
      [REG_EEND] = "Premature end of regular expression",
      [REG_ESIZE] = "Regular expression too big",
  };
  return strlcpy(buffer, (unsigned)error < COUNT(messages) ? messages[error] : "Unknown error",
                 size) +
         1;
}
