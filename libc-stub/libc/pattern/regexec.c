/* Finds the leftmost, longest match of a compiled regular expression.
 *
 * The machine tries every path, preferring greedy repeats and earlier alternatives; the first path
 * to reach the furthest end gives the submatches. It remembers at which positions it has passed
 * each branch and never passes there again, so without back references its time is proportional to
 * the text's length times the program's. */
#include "pattern/regex.h"
#include <stdlib.h>
#include <string.h>

/* What to do on backtracking: resume at an instruction, or restore a slot. */
struct entry {
  enum { RESUME, RESTORE } action;
  u32 index;
  const char *position;
};

/* Starts in the machine's frame and moves to the heap when it outgrows that. */
struct space {
  void *data;
  size_t capacity;
  bool allocated;
};

struct machine {
  const struct __regex *regex;
  const char *start, *end, **slots, **best;
  int flags;
  bool utf8, wants_any, found, out_of_memory;
  struct space stack, visited;
  /* `visited` has a bit per branch for each position from `origin`; `cleared` bytes are in use. */
  const char *origin, *furthest;
  size_t depth, cleared;
};

static bool reserve(struct machine *m, struct space *space, size_t size) {
  if (size <= space->capacity) return true;
  void *larger = realloc(space->allocated ? space->data : NULL, 2 * size);
  if (!larger) return m->out_of_memory = true, false;
  if (!space->allocated) memcpy(larger, space->data, space->capacity);
  *space = (struct space){larger, 2 * size, true};
  return true;
}

ALWAYS_INLINE bool push(struct machine *m, struct entry entry) {
  size_t size = (m->depth + 1) * sizeof entry;
  if (size > m->stack.capacity && !reserve(m, &m->stack, size)) return false;
  ((struct entry *)m->stack.data)[m->depth++] = entry;
  return true;
}

ALWAYS_INLINE bool is_first_visit(struct machine *m, u32 split, const char *at) {
  size_t bit = (at - m->origin) * m->regex->split_count + split;
  if (bit / 8 >= m->cleared) {
    size_t size = bit / 8 + 16;
    if (!reserve(m, &m->visited, size)) return false;
    memset((u8 *)m->visited.data + m->cleared, 0, size - m->cleared);
    m->cleared = size;
  }
  if (at > m->furthest) m->furthest = at;
  u8 *byte = (u8 *)m->visited.data + bit / 8, old = *byte;
  *byte |= 1 << bit % 8;
  return *byte != old;
}

ALWAYS_INLINE u32 next_character(const struct machine *m, const char **at) {
  return read_character(at, m->end - *at, m->utf8);
}

static bool is_word_at(const struct machine *m, const char *at) {
  if (at == m->end) return false;
  u32 c = next_character(m, &at);
  return c == '_' || iswalnum(c);
}

static bool is_word_before(const struct machine *m, const char *at) {
  if (at == m->start) return false;
  int steps = 0;
  do at--;
  while (m->utf8 && at > m->start && (*at & 0xc0) == 0x80 && ++steps < 4);
  return is_word_at(m, at);
}

static bool holds(const struct machine *m, char assertion, const char *at) {
  bool by_line = m->regex->flags & REG_NEWLINE;
  switch (assertion) {
  case '^': return at == m->start ? !(m->flags & REG_NOTBOL) : by_line && at[-1] == '\n';
  case '$': return at == m->end ? !(m->flags & REG_NOTEOL) : by_line && *at == '\n';
  case '`': return at == m->start;
  case '\'': return at == m->end;
  case '<': return !is_word_before(m, at) && is_word_at(m, at);
  case '>': return is_word_before(m, at) && !is_word_at(m, at);
  default: return (is_word_before(m, at) != is_word_at(m, at)) == (assertion == 'b');
  }
}

static bool match_again(const struct machine *m, u32 group, const char **at) {
  const char *from = m->slots[2 * group], *end = m->slots[2 * group + 1];
  if (!end) return false;
  while (from < end) {
    if (*at == m->end) return false;
    u32 a = next_character(m, &from), b = next_character(m, at);
    if (a != b && !(m->regex->flags & REG_ICASE && towlower(a) == towlower(b))) return false;
  }
  return true;
}

/* Follows one path until it fails or matches. Returns whether the search is over. */
static bool follow(struct machine *m, u32 index, const char *at) {
  const struct __regex *regex = m->regex;
  for (;;) {
    const struct instruction *next = &regex->code[index++];
    switch (next->operation) {
    case CHARACTER: {
      if (at == m->end) return false;
      u32 c = next_character(m, &at);
      if (c != next->value && !(regex->flags & REG_ICASE && towlower(c) == next->value))
        return false;
      break;
    }
    case SET:
      if (at == m->end || !set_has(regex, &regex->sets[next->value], next_character(m, &at)))
        return false;
      break;
    case SPLIT:
      if ((!regex->has_back_references && !is_first_visit(m, next->split, at)) ||
          !push(m, (struct entry){RESUME, next->other, at}))
        return m->out_of_memory;
      index = next->value;
      break;
    case JUMP: index = next->other; break;
    case SAVE:
      if (!push(m, (struct entry){RESTORE, next->value, m->slots[next->value]})) return true;
      m->slots[next->value] = at;
      break;
    case LEAVE_IF_STUCK:
      if (m->slots[next->value] == at) index = next->other;
      break;
    case BACK_REFERENCE:
      if (!match_again(m, next->value, &at)) return false;
      break;
    case ASSERT:
      if (!holds(m, next->value, at)) return false;
      break;
    case MATCH:
      if (!m->found || at > m->best[1])
        memcpy(m->best, m->slots, regex->slot_count * sizeof *m->slots);
      m->found = true;
      return m->wants_any || at == m->end;
    }
  }
}

static void match_at(struct machine *m, const char *at) {
  // What failed from an earlier start fails again, so it is forgotten only once out of reach.
  if (at > m->furthest) m->origin = at, m->cleared = 0;
  for (bool over = follow(m, 0, at); !over && m->depth;) {
    struct entry entry = ((struct entry *)m->stack.data)[--m->depth];
    if (entry.action == RESTORE)
      m->slots[entry.index] = entry.position;
    else
      over = follow(m, entry.index, entry.position);
  }
}

static void search(struct machine *m, const char *at) {
  const struct __regex *regex = m->regex;
  const struct instruction *first = &regex->code[1];
  bool anchored = first->operation == ASSERT && first->value == '^';
  for (m->origin = m->furthest = at;; next_character(m, &at)) {
    if (!regex->may_be_empty)
      while (at < m->end && !regex->starts[(u8)*at]) at++;
    match_at(m, at);
    if (anchored && !m->found &&
        !(at = regex->flags & REG_NEWLINE ? memchr(at, '\n', m->end - at) : NULL))
      return;
    if (m->found || m->out_of_memory || at == m->end) return;
  }
}

int regexec(const regex_t *compiled, const char *text, size_t count, regmatch_t matches[],
            int flags) {
  const struct __regex *regex = compiled->__program;
  const char *usual_slots[64], *from = text + (flags & REG_STARTEND ? matches->rm_so : 0);
  struct entry stack[128];
  u8 visited[512];
  if (regex->flags & REG_NOSUB) count = 0;
  struct machine m = {
      .regex = regex,
      .start = text,
      .end = text + (flags & REG_STARTEND ? (size_t)matches->rm_eo : strlen(text)),
      .flags = flags,
      .utf8 = regex->bracket_flags & BRACKET_UTF8,
      .wants_any = !count,
      .stack = {stack, sizeof stack, false},
      .visited = {visited, sizeof visited, false},
  };
  size_t slots_size = regex->slot_count * sizeof *m.slots;
  if (!(m.slots = 2 * slots_size <= sizeof usual_slots ? usual_slots : malloc(2 * slots_size)))
    return REG_ESPACE;
  m.best = (const char **)memset(m.slots, 0, slots_size) + regex->slot_count;
  search(&m, from);

  for (size_t i = 0; m.found && i < count; i++) {
    bool took_part = i <= compiled->re_nsub && m.best[2 * i + 1];
    matches[i] = took_part ? (regmatch_t){m.best[2 * i] - text, m.best[2 * i + 1] - text}
                           : (regmatch_t){-1, -1};
  }
  if (m.slots != usual_slots) free(m.slots);
  if (m.stack.allocated) free(m.stack.data);
  if (m.visited.allocated) free(m.visited.data);
  return m.out_of_memory ? REG_ESPACE : m.found ? 0 : REG_NOMATCH;
}
