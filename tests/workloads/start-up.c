/* Linked into a program for .NET, appends to the file $START_UP_LOG the microseconds of CPU time
 * that were not the program's own: the runtime's start, and its compiler. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SPAN "valuetype System.TimeSpan"
void *time_compiling(bool only_this_thread) __asm__(
    SPAN " [System.Runtime]System.Runtime.JitInfo::GetCompilationTime(bool)");
double seconds_in(void *span) __asm__("instance float64 " SPAN "::get_TotalSeconds()");

static double before_compiling;

__attribute__((constructor)) static void begin(void) {
  clock();
  before_compiling = (double)clock() / CLOCKS_PER_SEC - seconds_in(time_compiling(false));
}

__attribute__((destructor)) static void end(void) {
  FILE *log = fopen(getenv("START_UP_LOG"), "a");
  fprintf(log, "%ld\n", (long)(1e6 * (before_compiling + seconds_in(time_compiling(false)))));
  fclose(log);
}
