/* The three floating types as `struct unpacked`, for the functions that work on bits alike for all.
 */
#pragma once
#include "libm.h"
#include "float-format.h"

#define CONVERTERS(type, member, format)                                                           \
  ALWAYS_INLINE u128 bits_of_##member(type x) {                                                    \
    union float_bits value = {0};                                                                  \
    value.member = x;                                                                              \
    return value.bits;                                                                             \
  }                                                                                                \
  ALWAYS_INLINE struct unpacked from_##member(type x) {                                            \
    return unpack(format, bits_of_##member(x));                                                    \
  }                                                                                                \
  static inline type to_##member(struct unpacked x) {                                              \
    int flags = 0;                                                                                 \
    union float_bits result = {pack(format, x, &flags)};                                           \
    if (flags) raise_exceptions(flags);                                                            \
    return result.member;                                                                          \
  }

CONVERTERS(float, binary32, BINARY32)
CONVERTERS(double, binary64, BINARY64)
CONVERTERS(long double, long_double, LONG_DOUBLE)

/* Calls X(suffix, type, member of `union float_bits`, format) for each type. */
#define FOR_EACH_TYPE(X)                                                                           \
  X(f, float, binary32, BINARY32)                                                                  \
  X(, double, binary64, BINARY64) X(l, long double, long_double, LONG_DOUBLE)
