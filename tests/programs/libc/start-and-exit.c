/* Constructors, thread-local storage and exit handlers, in order. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include "check.h"

static _Thread_local _Alignas(256) char aligned[5000] = {7};
static _Thread_local long zeroed;
static int calls;

__attribute__((constructor(200))) static void second(void) { puts("second constructor"); }
__attribute__((constructor(101))) static void first(void) { puts("first constructor"); }
__attribute__((destructor)) static void last(void) {
  printf("destructor after %d, unflushed\n", calls);
}

static void count(void) { calls++; }
static void late(void) { puts("registered during exit"); }
static void registers_another(void) { atexit(late); }
static void with_status(int status, void *text) { printf("%s %d\n", (char *)text, status); }

int main(void) {
  CHECK((uintptr_t)aligned % 256 == 0 && aligned[0] == 7 && !aligned[4999] && !zeroed);
  for (int i = 0; i < 500; i++) CHECK(!atexit(count));
  on_exit(with_status, "status");
  atexit(registers_another);
}
