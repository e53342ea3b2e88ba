/* Counting and reordering bits, for ISAs that lack the instructions. */
#include "wide-int.h"

int __popcountdi2(u64 x) {
  x -= x >> 1 & 0x5555555555555555;
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  return ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

int __clzdi2(u64 x) {
  x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16, x |= x >> 32;
  return __popcountdi2(~x);
}

int __ctzdi2(u64 x) { return __popcountdi2(~x & (x - 1)); }
int __ffsdi2(u64 x) { return x ? __ctzdi2(x) + 1 : 0; }
int __paritydi2(u64 x) { return __popcountdi2(x) & 1; }
int __clrsbdi2(long x) { return __clzdi2(x < 0 ? ~x : x) - 1; }

int __popcountsi2(u32 x) { return __popcountdi2(x); }
int __clzsi2(u32 x) { return __clzdi2(x) - 32; }
int __ctzsi2(u32 x) { return __ctzdi2(x | 1UL << 32); }
int __ffssi2(u32 x) { return __ffsdi2(x); }
int __paritysi2(u32 x) { return __paritydi2(x); }

int __popcountti2(u128 x) { return __popcountdi2(x) + __popcountdi2(high(x)); }
int __clzti2(u128 x) { return high(x) ? __clzdi2(high(x)) : 64 + __clzdi2(x); }
int __ctzti2(u128 x) { return (u64)x ? __ctzdi2(x) : 64 + __ctzdi2(high(x)); }
int __ffsti2(u128 x) { return x ? __ctzti2(x) + 1 : 0; }
int __parityti2(u128 x) { return __popcountti2(x) & 1; }

u64 __bswapdi2(u64 x) {
  x = (x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff);
  x = (x & 0x0000ffff0000ffff) << 16 | (x >> 16 & 0x0000ffff0000ffff);
  return x << 32 | x >> 32;
}

int __bswapsi2(int x) { return __bswapdi2((u32)x) >> 32; }
