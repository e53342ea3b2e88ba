/* From the assembly's entry point to `main`, and the life of a library. */
#include "dotnet/runtime.h"
#include <stdlib.h>
#include <sys/auxv.h>

object command_line(void) METHOD("string[] System.Environment::GetCommandLineArgs()");
object variables(void)
    METHOD("class System.Collections.IDictionary System.Environment::GetEnvironmentVariables()");
int count_of(object) METHOD("instance int32 System.Collections.ICollection::get_Count()");
object entries_of(object) METHOD("instance class System.Collections.IDictionaryEnumerator "
                                 "System.Collections.IDictionary::GetEnumerator()");
bool advance(object) METHOD("instance bool System.Collections.IEnumerator::MoveNext()");
object key_of(object) METHOD("instance object System.Collections.IDictionaryEnumerator::get_Key()");
object value_of(object)
    METHOD("instance object System.Collections.IDictionaryEnumerator::get_Value()");
void sleep_for(int milliseconds) METHOD("void System.Threading.Thread::Sleep(int32)");

/* Not from `malloc`, which a program may define and not yet be ready for. */
static void *lasting(size_t size) {
  void *memory = allocate_unmanaged(size);
  if (!memory) __fatal("not enough memory to start\n");
  return memory;
}

/* With a `value`, the text is `name=value`. */
static char *lasting_text(object name, object value) {
  size_t length = __copy_text(name, NULL, 0), more = value ? __copy_text(value, NULL, 0) + 1 : 0;
  char *text = lasting(length + more + 1);
  __copy_text(name, text, length + 1);
  if (value) text[length] = '=', __copy_text(value, text + length + 1, more);
  return text;
}

static void read_environment(void) {
  LOCAL table = variables();
  LOCAL entries = entries_of(table);
  char **next = __environ = lasting((count_of(table) + 1) * sizeof *next);
  while (advance(entries)) {
    LOCAL name = key_of(entries);
    LOCAL value = value_of(entries);
    *next++ = lasting_text(name, value);
  }
  *next = NULL;
}

/* Returns `argv`. */
static char **set_up(int *argc) {
  static const unsigned long auxiliary[] = {AT_PAGESZ, 4096, AT_CLKTCK, 100, AT_NULL};
  __libc.auxiliary_vector = auxiliary;
  __libc.page_size = __getauxval(AT_PAGESZ);
  read_environment();
  LOCAL words = command_line();
  char **argv = lasting(((*argc = array_length(words)) + 1) * sizeof *argv);
  for (int i = 0; i < *argc; i++) {
    LOCAL word = array_element(words, i);
    argv[i] = lasting_text(word, NULL);
  }
  argv[*argc] = NULL;
  __name_program(*argc ? argv[0] : "");
  return argv;
}

static void run_program(UNUSED struct task *task) {
  int main(int, char **, char **), argc;
  char **argv = set_up(&argc);
  __run_constructors(argc, argv);
  exit(main(argc, argv, __environ));
}

/* `main` gets a thread of its own, as the first one's stack is only 1.5 MiB on some systems, and
 * frames can be several times larger than a native compiler's. */
NORETURN int __dotnet_start_program(void) {
  static struct task program = {run_program};
  __dotnet_start_thread(&program, 64 << 20, false);
  for (;;) sleep_for(-1);
}

/* Threads that C did not start may now call it. */
void __dotnet_expect_threads(void) { __libc.threaded = true; }

void __dotnet_start_library(void) {
  int argc;
  char **argv = set_up(&argc);
  __dotnet_expect_threads();
  __run_constructors(argc, argv);
}

void __dotnet_stop_library(void) { __finalize(0); }
