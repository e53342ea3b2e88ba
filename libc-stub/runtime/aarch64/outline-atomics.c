/* The helpers that GCC's -moutline-atomics calls. Every memory order gets the strongest. */
#include "wide-int.h"

#define ALIAS(name, order)                                                                         \
  extern __typeof__(name##_sync) name##_##order __attribute__((alias(#name "_sync")));
#define ORDERS(name) ALIAS(name, relax) ALIAS(name, acq) ALIAS(name, rel) ALIAS(name, acq_rel)

#define UPDATE(name, size, type, operation, operand)                                               \
  type __aarch64_##name##size##_sync(type value, type *object) {                                   \
    return __atomic_##operation(object, operand, __ATOMIC_SEQ_CST);                                \
  }                                                                                                \
  ORDERS(__aarch64_##name##size)

#define COMPARE_AND_SWAP(size, type)                                                               \
  type __aarch64_cas##size##_sync(type expected, type desired, type *object) {                     \
    __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_SEQ_CST,               \
                                __ATOMIC_SEQ_CST);                                                 \
    return expected;                                                                               \
  }                                                                                                \
  ORDERS(__aarch64_cas##size)

#define SIZED(size, type)                                                                          \
  COMPARE_AND_SWAP(size, type)                                                                     \
  UPDATE(swp, size, type, exchange_n, value)                                                       \
  UPDATE(ldadd, size, type, fetch_add, value)                                                      \
  UPDATE(ldclr, size, type, fetch_and, ~value)                                                     \
  UPDATE(ldeor, size, type, fetch_xor, value) UPDATE(ldset, size, type, fetch_or, value)

SIZED(1, u8)
SIZED(2, u16)
SIZED(4, u32)
SIZED(8, u64)
COMPARE_AND_SWAP(16, u128)
