/* A library for Caller.cs. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double x, y;
} point;
struct shape {
  char name[8];
  point corners[2];
  union {
    int sides;
    float radius;
  };
  bool is_filled;
  struct shape *next;
  int (*measure)(const struct shape *);
};
struct counter {
  int count;
};

point middle(point from, point to) { return (point){(from.x + to.x) / 2, (from.y + to.y) / 2}; }
size_t name_length(const struct shape *shape) { return strlen(shape->name); }
double width(struct shape shape) { return shape.corners[1].x - shape.corners[0].x; }
int measure_all(const struct shape *first) {
  return first ? first->measure(first) + measure_all(first->next) : 0;
}
bool is_odd(unsigned char number) { return number & 1; }
short negate(short value) { return -value; }
struct counter *new_counter(void) { return calloc(1, sizeof(struct counter)); }
int bump(struct counter *counter) { return ++counter->count; }
__attribute__((visibility("hidden"))) void secret(void) {}

long sum(int count, ...) {
  va_list list;
  va_start(list, count);
  long total = 0;
  while (count--) total += va_arg(list, long);
  return total;
}

int count_on_this_thread(void) {
  static _Thread_local int count;
  free(malloc(100));
  return ++count;
}

__attribute__((constructor)) static void start(void) { printf("started"); }
__attribute__((destructor)) static void stop(void) { puts(", and flushed at the end"); }
