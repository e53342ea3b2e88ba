/* All the x86-64 intrinsics that rcc has: those up to SSE2, and the scalar ones of every processor.
 */
#ifndef __RCC_IMMINTRIN_H
#define __RCC_IMMINTRIN_H
#include <emmintrin.h>

__RCC_INTRINSIC unsigned long long __rdtsc(void) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
  return (__rcc_u64)__high << 32 | __low;
}

__RCC_INTRINSIC unsigned long long __rdtscp(unsigned *__processor) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
  return (__rcc_u64)__high << 32 | __low;
}

#define _rdtsc __rdtsc
#define _rdtscp __rdtscp

__RCC_INTRINSIC int _bit_scan_forward(int __a) { return __builtin_ctz(__a); }
__RCC_INTRINSIC int _bit_scan_reverse(int __a) { return 31 - __builtin_clz(__a); }
__RCC_INTRINSIC int _popcnt32(unsigned __a) { return __builtin_popcount(__a); }
__RCC_INTRINSIC long long _popcnt64(unsigned long long __a) { return __builtin_popcountll(__a); }
__RCC_INTRINSIC int _bswap(int __a) { return __builtin_bswap32(__a); }
__RCC_INTRINSIC long long _bswap64(long long __a) { return __builtin_bswap64(__a); }

#define __RCC_ROTATIONS(T, left, right, mask)                                                      \
  __RCC_INTRINSIC T left(T __a, int __n) {                                                         \
    return __a << (__n & mask) | __a >> (-(unsigned)__n & mask);                                   \
  }                                                                                                \
  __RCC_INTRINSIC T right(T __a, int __n) {                                                        \
    return __a >> (__n & mask) | __a << (-(unsigned)__n & mask);                                   \
  }
__RCC_ROTATIONS(unsigned short, _rotwl, _rotwr, 15)
__RCC_ROTATIONS(unsigned, _rotl, _rotr, 31)
__RCC_ROTATIONS(unsigned long long, _lrotl, _lrotr, 63)

__RCC_INTRINSIC unsigned char _addcarry_u64(unsigned char __carry, __rcc_u64 __a, __rcc_u64 __b,
                                            __rcc_u64 *__sum) {
  __uint128_t __whole = (__uint128_t)__a + __b + (__carry != 0);
  *__sum = (__rcc_u64)__whole;
  return (unsigned char)(__whole >> 64);
}

__RCC_INTRINSIC unsigned char _subborrow_u64(unsigned char __borrow, __rcc_u64 __a, __rcc_u64 __b,
                                             __rcc_u64 *__difference) {
  return !_addcarry_u64(!__borrow, __a, ~__b, __difference);
}
#endif
