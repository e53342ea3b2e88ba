/* Signed arithmetic that traps on overflow, which objects built with -ftrapv call. */

#define CHECKED(name, type, operation)                                                             \
  type name(type a, type b) {                                                                      \
    type result;                                                                                   \
    if (__builtin_##operation##_overflow(a, b, &result)) __builtin_trap();                         \
    return result;                                                                                 \
  }

#define TRAPPING(mode, type)                                                                       \
  CHECKED(__addv##mode##3, type, add)                                                              \
  CHECKED(__subv##mode##3, type, sub)                                                              \
  CHECKED(__mulv##mode##3, type, mul) type __negv##mode##2(type a) {                               \
    return __subv##mode##3(0, a);                                                                  \
  }                                                                                                \
  type __absv##mode##2(type a) { return a < 0 ? __negv##mode##2(a) : a; }

TRAPPING(si, int)
TRAPPING(di, long)
