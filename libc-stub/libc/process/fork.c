/* Copying the process, with the library's locks in a state that the child can use. */
#include "stdio/stream.h"
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static struct handlers {
  void (*at[3])(void);
  struct handlers *older, *newer;
} *newest, *oldest;
static int handlers_lock;

int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  struct handlers *added = malloc(sizeof *added);
  if (!added) return ENOMEM;
  lock(&handlers_lock);
  *added = (struct handlers){{before, in_parent, in_child}, newest, NULL};
  *(newest ? &newest->newer : &oldest) = added;
  newest = added;
  unlock(&handlers_lock);
  return 0;
}

static void notify_library(enum fork_stage stage) {
  if (!__libc.threaded) return;
  if (stage == BEFORE_FORK) lock(&__streams_lock);
  if (__libc.threads_at_fork) __libc.threads_at_fork(stage);
  if (__libc.heap_at_fork) __libc.heap_at_fork(stage);
  // The threads that held streams do not exist in the child.
  for (FILE *stream = __streams; stream && stage == IN_CHILD; stream = stream->next)
    if (stream->lock_owner != &__self)
      stream->lock = stream->lock_depth = 0, stream->lock_owner = NULL;
  if (stage != BEFORE_FORK) unlock(&__streams_lock);
}

pid_t fork(void) {
  lock(&handlers_lock);
  struct handlers *last = newest;
  for (struct handlers *next = last; next; next = next->older)
    if (next->at[BEFORE_FORK]) next->at[BEFORE_FORK]();
  notify_library(BEFORE_FORK);
  long child = sys(clone, SIGCHLD, 0);
  if (!child) __self.id = sys(set_tid_address, &__self.id);
  enum fork_stage stage = child ? IN_PARENT : IN_CHILD;
  notify_library(stage);
  unlock(&handlers_lock);
  for (struct handlers *next = last ? oldest : NULL; next; next = next == last ? NULL : next->newer)
    if (next->at[stage]) next->at[stage]();
  return checked(child);
}

int daemon(int keep_folder, int keep_streams) {
  pid_t child = fork();
  if (child > 0) _exit(0);
  if (child < 0 || setsid() < 0 || (!keep_folder && chdir("/"))) return -1;
  if (keep_streams) return 0;
  int null = open("/dev/null", O_RDWR);
  if (null < 0) return -1;
  for (int standard = 0; standard < 3; standard++) dup2(null, standard);
  if (null > 2) close(null);
  return 0;
}
