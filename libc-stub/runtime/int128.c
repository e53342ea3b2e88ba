/* 128-bit division, multiplication and shifts. Each is built from narrower operations, so that none
 * can compile into a call of itself. */
#include "wide-int.h"

union halves {
  i128 whole;
  struct {
    u64 low, high;
  };
};

u128 __udivmodti4(u128 dividend, u128 divisor, u128 *remainder) {
  u128 quotient, rest;
  if (!divisor) __builtin_trap();
  if (!high(dividend | divisor)) {
    quotient = (u64)dividend / (u64)divisor;
    rest = (u64)dividend % (u64)divisor;
  } else if (!high(divisor)) {
    u64 small = divisor, upper = high(dividend), left;
    u64 upper_quotient = upper < small ? 0 : upper / small;
    int shift = __builtin_clzl(small);
    u128 lower = join(upper - upper_quotient * small, dividend) << shift;
    quotient = join(upper_quotient, divide_128_by_64(lower, small << shift, &left));
    rest = left >> shift;
  } else {
    int shift = __builtin_clzl(high(divisor));
    rest = dividend >> (64 - shift);
    quotient = divide_192_by_128(&rest, (u64)dividend << shift, divisor << shift);
    rest >>= shift;
  }
  if (remainder) *remainder = rest;
  return quotient;
}

i128 __divmodti4(i128 dividend, i128 divisor, i128 *remainder) {
  u128 rest, quotient = __udivmodti4(dividend < 0 ? -(u128)dividend : (u128)dividend,
                                     divisor < 0 ? -(u128)divisor : (u128)divisor, &rest);
  *remainder = dividend < 0 ? -rest : rest;
  return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

u128 __udivti3(u128 a, u128 b) { return __udivmodti4(a, b, NULL); }

u128 __umodti3(u128 a, u128 b) {
  u128 remainder;
  __udivmodti4(a, b, &remainder);
  return remainder;
}

i128 __divti3(i128 a, i128 b) {
  i128 remainder;
  return __divmodti4(a, b, &remainder);
}

i128 __modti3(i128 a, i128 b) {
  i128 remainder;
  __divmodti4(a, b, &remainder);
  return remainder;
}

i128 __multi3(i128 a, i128 b) {
  union halves x = {a}, y = {b};
  u64 x0 = (u32)x.low, x1 = x.low >> 32, y0 = (u32)y.low, y1 = y.low >> 32;
  u64 first = x1 * y0 + (x0 * y0 >> 32), second = x0 * y1 + (u32)first;
  u64 upper = x1 * y1 + (first >> 32) + (second >> 32) + x.low * y.high + x.high * y.low;
  return (union halves){.low = x.low * y.low, .high = upper}.whole;
}

i128 __ashlti3(i128 a, int shift) {
  union halves x = {a};
  if (shift >= 64) return (union halves){.low = 0, .high = x.low << (shift - 64)}.whole;
  return (union halves){.low = x.low << shift, .high = x.high << shift | x.low >> 1 >> (63 - shift)}
      .whole;
}

/* `fill` is what enters from the left. */
static i128 shift_right(union halves x, int shift, u64 fill) {
  if (shift >= 64) x.low = x.high, x.high = fill, shift -= 64;
  x.low = x.low >> shift | x.high << 1 << (63 - shift);
  x.high = x.high >> shift | fill << 1 << (63 - shift);
  return x.whole;
}

i128 __lshrti3(i128 a, int shift) { return shift_right((union halves){a}, shift, 0); }
i128 __ashrti3(i128 a, int shift) { return shift_right((union halves){a}, shift, -(u64)(a < 0)); }
