/* Handlers that run when the program ends, last registered first. */
#include "internal.h"
#include <stdlib.h>
#include <sys/mman.h>

struct handler {
  enum { PLAIN, WITH_ARGUMENT, WITH_STATUS } kind;
  void (*function)(void);
  void *argument;
};

/* The first block is static and the others are mapped, so registering does not link malloc. */
struct block {
  struct block *older;
  size_t count;
  struct handler handlers[170];
};

struct handlers {
  int lock;
  struct block *newest, first;
};
static struct handlers at_exit, at_quick;

static int push(struct handlers *list, struct handler handler) {
  lock(&list->lock);
  struct block *block = list->newest ? list->newest : &list->first;
  if (block->count == COUNT(block->handlers)) {
    long fresh =
        sys(mmap, NULL, sizeof *block, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (is_error(fresh)) {
      unlock(&list->lock);
      return fail(ENOMEM);
    }
    ((struct block *)fresh)->older = block;
    block = (struct block *)fresh;
  }
  block->handlers[block->count++] = handler;
  list->newest = block;
  unlock(&list->lock);
  return 0;
}

static void run(struct handlers *list, int status) {
  for (;;) {
    lock(&list->lock);
    while (list->newest && !list->newest->count) list->newest = list->newest->older;
    struct handler next = {0};
    if (list->newest) next = list->newest->handlers[--list->newest->count];
    unlock(&list->lock);
    if (!next.function) return;
    switch (next.kind) {
    case PLAIN: next.function(); break;
    case WITH_ARGUMENT: ((void (*)(void *))next.function)(next.argument); break;
    case WITH_STATUS: ((void (*)(int, void *))next.function)(status, next.argument); break;
    }
  }
}

static void run_at_exit(int status) { run(&at_exit, status); }

static int push_at_exit(struct handler handler) {
  __libc.run_exit_handlers = run_at_exit;
  return push(&at_exit, handler);
}

int atexit(void (*function)(void)) { return push_at_exit((struct handler){PLAIN, function, NULL}); }

int on_exit(void (*function)(int, void *), void *argument) {
  return push_at_exit((struct handler){WITH_STATUS, (void (*)(void))function, argument});
}

int __cxa_atexit(void (*function)(void *), void *argument, UNUSED void *module) {
  return push_at_exit((struct handler){WITH_ARGUMENT, (void (*)(void))function, argument});
}

int at_quick_exit(void (*function)(void)) {
  return push(&at_quick, (struct handler){PLAIN, function, NULL});
}

NORETURN void quick_exit(int status) {
  run(&at_quick, status);
  _Exit(status);
}
