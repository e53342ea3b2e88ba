/* With LIBRARY, a native library; otherwise a program for .NET that calls it. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

struct mixed {
  float at[2];
  char tag;
};
struct large {
  long words[5];
};
typedef struct mixed visitor(struct mixed, short);

#ifdef LIBRARY
signed char negate(signed char x) { return -x; }
bool is_set(bool flag) { return flag; }
struct mixed shift(struct mixed m, double by) {
  return (struct mixed){{m.at[0] + by, m.at[1] + by}, m.tag};
}
struct large total(struct large l) {
  return l.words[0] += l.words[1] + l.words[2] + l.words[3] + l.words[4], l;
}
struct mixed visit(visitor *each) { return each((struct mixed){{1, 2.5}, 10}, 2); }
bool are_same(void (*a)(void), void (*b)(void)) { return a == b; }

long on_thread(void *(*function)(void *)) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, function, (void *)41);
  pthread_join(thread, &result);
  return (long)result;
}
#else
#define NATIVE(name) __asm__(PATH "!" #name)
signed char negate(signed char) NATIVE(negate);
bool is_set(bool) NATIVE(is_set);
struct mixed shift(struct mixed, double) NATIVE(shift);
struct large total(struct large) NATIVE(total);
struct mixed visit(visitor *) NATIVE(visit);
bool are_same(void (*)(void), void (*)(void)) NATIVE(are_same);
long on_thread(void *(*)(void *)) NATIVE(on_thread);

static struct mixed add_to_tag(struct mixed m, short more) { return m.tag += more, m; }
static _Thread_local long own = 1;
static void *add_own(void *given) { return (char *)given + own; }

int main(void) {
  signed char (*volatile by_address)(signed char) = negate;
  struct mixed shifted = shift((struct mixed){{1, 3}, 7}, 3.5), visited = visit(add_to_tag);
  own = 100;
  printf("%d %d %g %g %d | %ld | %d %g | %d %d | %ld\n", by_address(3), is_set(true), shifted.at[0],
         shifted.at[1], shifted.tag, total((struct large){{1, 2, 3, 4, 5}}).words[0], visited.tag,
         visited.at[1], are_same(NULL, NULL), are_same((void (*)(void))1, (void (*)(void))1),
         on_thread(add_own));
}
#endif
