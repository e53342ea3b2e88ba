/* Defines a function with `...` by the one that takes a va_list. */
#pragma once

/* The function's body. `call` may use `arguments`. */
#define FORWARD(last, call)                                                                        \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  int forwarded = call;                                                                            \
  va_end(arguments);                                                                               \
  return forwarded
