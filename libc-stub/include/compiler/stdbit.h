/* Bit and byte utilities (C23 7.18). In each formula `__y` is the complement of `__x`. */
#ifndef __RCC_STDBIT_H
#define __RCC_STDBIT_H
#include <stddef.h>
#include <stdint.h>
#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ 1234
#define __STDC_ENDIAN_BIG__ 4321
#define __STDC_ENDIAN_NATIVE__ __STDC_ENDIAN_LITTLE__

/* clang-format off */
#define __STDBIT(type, name, suffix, argument, result)                                             \
  static __inline__ type stdc_##name##_##suffix(argument __value) {                                \
    unsigned long __x = __value, __width = 8 * sizeof __value, __y = __x ^ (argument)-1;           \
    return (void)__width, (void)__y, (type)(result);                                               \
  }
#define __STDBIT_ALL(s, type)                                                                      \
  __STDBIT(unsigned, leading_zeros, s, type, (__x ? __builtin_clzl(__x) + __width - 64 : __width)) \
  __STDBIT(unsigned, leading_ones, s, type, (__y ? __builtin_clzl(__y) + __width - 64 : __width)) \
  __STDBIT(unsigned, trailing_zeros, s, type, __x ? (unsigned)__builtin_ctzl(__x) : __width) \
  __STDBIT(unsigned, trailing_ones, s, type, __y ? (unsigned)__builtin_ctzl(__y) : __width) \
  __STDBIT(unsigned, first_leading_zero, s, type, (__y ? __builtin_clzl(__y) + __width - 64 + 1 : 0)) \
  __STDBIT(unsigned, first_leading_one, s, type, (__x ? __builtin_clzl(__x) + __width - 64 + 1 : 0)) \
  __STDBIT(unsigned, first_trailing_zero, s, type, __builtin_ffsl(__y)) \
  __STDBIT(unsigned, first_trailing_one, s, type, __builtin_ffsl(__x)) \
  __STDBIT(unsigned, count_zeros, s, type, __builtin_popcountl(__y)) \
  __STDBIT(unsigned, count_ones, s, type, __builtin_popcountl(__x)) \
  __STDBIT(_Bool, has_single_bit, s, type, __builtin_popcountl(__x) == 1) \
  __STDBIT(unsigned, bit_width, s, type, __x ? 64 - __builtin_clzl(__x) : 0) \
  __STDBIT(type, bit_floor, s, type, __x ? 1UL << (63 - __builtin_clzl(__x)) : 0) \
  __STDBIT(type, bit_ceil, s, type, __x > 1 ? 2UL << (63 - __builtin_clzl(__x - 1)) : 1)
/* clang-format on */
__STDBIT_ALL(uc, unsigned char)
__STDBIT_ALL(us, unsigned short)
__STDBIT_ALL(ui, unsigned int)
__STDBIT_ALL(ul, unsigned long)
__STDBIT_ALL(ull, unsigned long long)

#define __stdbit(name, x)                                                                          \
  _Generic(x,                                                                                      \
      unsigned char: stdc_##name##_uc,                                                             \
      unsigned short: stdc_##name##_us,                                                            \
      unsigned int: stdc_##name##_ui,                                                              \
      unsigned long: stdc_##name##_ul,                                                             \
      unsigned long long: stdc_##name##_ull)(x)
#define stdc_leading_zeros(x) __stdbit(leading_zeros, x)
#define stdc_leading_ones(x) __stdbit(leading_ones, x)
#define stdc_trailing_zeros(x) __stdbit(trailing_zeros, x)
#define stdc_trailing_ones(x) __stdbit(trailing_ones, x)
#define stdc_first_leading_zero(x) __stdbit(first_leading_zero, x)
#define stdc_first_leading_one(x) __stdbit(first_leading_one, x)
#define stdc_first_trailing_zero(x) __stdbit(first_trailing_zero, x)
#define stdc_first_trailing_one(x) __stdbit(first_trailing_one, x)
#define stdc_count_zeros(x) __stdbit(count_zeros, x)
#define stdc_count_ones(x) __stdbit(count_ones, x)
#define stdc_has_single_bit(x) __stdbit(has_single_bit, x)
#define stdc_bit_width(x) __stdbit(bit_width, x)
#define stdc_bit_floor(x) __stdbit(bit_floor, x)
#define stdc_bit_ceil(x) __stdbit(bit_ceil, x)
#endif
