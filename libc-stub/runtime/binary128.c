/* IEEE 754 binary128 arithmetic and comparison in software, with the hardware's rounding direction
 * and exception flags. */
#include "float-format.h"

typedef _Float128 quad;

ALWAYS_INLINE u128 bits_of(quad x) { return (union float_bits){.binary128 = x}.bits; }
ALWAYS_INLINE struct unpacked take_apart(quad x) { return unpack(BINARY128, bits_of(x)); }

static quad result(int kind, bool negative, int exponent, u128 significand) {
  struct unpacked x = {kind, negative, exponent, significand};
  return (union float_bits){pack_and_raise(BINARY128, x)}.binary128;
}

ALWAYS_INLINE quad result_of(struct unpacked x) {
  return result(x.kind, x.negative, x.exponent, x.significand);
}

static quad invalid_operation(void) {
  raise_exceptions(INVALID);
#ifdef __x86_64__
  return result(NOT_A_NUMBER, true, 0, TOP_BIT); // The sign of this ISA's default NaN.
#else
  return result(NOT_A_NUMBER, false, 0, TOP_BIT);
#endif
}

static quad propagate_nan(quad x, quad y) {
  struct unpacked a = take_apart(x), b = take_apart(y);
  return result_of(a.kind == NOT_A_NUMBER && !is_signaling(b) ? a : b);
}

static quad add(quad x, quad y, bool subtract) {
  struct unpacked a = take_apart(x), b = take_apart(y);
  if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return propagate_nan(x, y);
  b.negative ^= subtract;
  if (bits_of(x) << 1 < bits_of(y) << 1) {
    struct unpacked larger = b;
    b = a, a = larger;
  }
  bool opposite = a.negative != b.negative;
  if (opposite && bits_of(x) << 1 == bits_of(y) << 1)
    return a.kind == INFINITE ? invalid_operation()
                              : result(ZERO, current_rounding() == DOWNWARD, 0, 0);
  if (a.kind != FINITE || b.kind == ZERO) return result_of(a);

  // One spare bit on the left takes the carry; fourteen on the right guard the rounding.
  int shift = a.exponent - b.exponent + 1;
  u128 smaller = shift > 127 ? 1 : b.significand >> shift | (b.significand << (128 - shift) != 0);
  u128 sum = (a.significand >> 1) + (opposite ? -smaller : smaller);
  return result_of(normalize(a.negative, sum, a.exponent - 126));
}

quad __addtf3(quad x, quad y) { return add(x, y, false); }
quad __subtf3(quad x, quad y) { return add(x, y, true); }
quad __negtf2(quad x) { return (union float_bits){bits_of(x) ^ TOP_BIT}.binary128; }

quad __multf3(quad x, quad y) {
  struct unpacked a = take_apart(x), b = take_apart(y);
  bool negative = a.negative != b.negative;
  if (a.kind != FINITE || b.kind != FINITE) {
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return propagate_nan(x, y);
    bool zero = a.kind == ZERO || b.kind == ZERO,
         infinite = a.kind == INFINITE || b.kind == INFINITE;
    return zero && infinite ? invalid_operation() : result(zero ? ZERO : INFINITE, negative, 0, 0);
  }
  u64 a0 = a.significand, a1 = high(a.significand), b0 = b.significand, b1 = high(b.significand);
  u128 bottom = (u128)a0 * b0, first = (u128)a1 * b0 + high(bottom),
       second = (u128)a0 * b1 + (u64)first;
  u128 top = (u128)a1 * b1 + high(first) + high(second);
  bool sticky = (u64)bottom || (u64)second;
  return result_of(normalize(negative, top | sticky, a.exponent + b.exponent - 126));
}

quad __divtf3(quad x, quad y) {
  struct unpacked a = take_apart(x), b = take_apart(y);
  bool negative = a.negative != b.negative;
  if (a.kind != FINITE || b.kind != FINITE) {
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return propagate_nan(x, y);
    if (a.kind == b.kind) return invalid_operation();
    if (a.kind == FINITE && b.kind == ZERO) raise_exceptions(DIVIDE_BY_ZERO);
    return result(a.kind == ZERO || b.kind == INFINITE ? ZERO : INFINITE, negative, 0, 0);
  }
  u128 rest = a.significand >> 1;
  u64 upper = divide_192_by_128(&rest, 0, b.significand);
  u64 lower = divide_192_by_128(&rest, 0, b.significand);
  return result_of(
      normalize(negative, join(upper, lower | (rest != 0)), a.exponent - b.exponent - 127));
}

ALWAYS_INLINE bool is_nan(u128 bits) { return bits << 1 > (u128)0x7fff << 113; }

/* -1, 0 or 1, or `unordered` if either is a NaN. A `quiet` comparison objects only to signalling
 * NaNs. */
static long compare(quad x, quad y, long unordered, bool quiet) {
  u128 a = bits_of(x), b = bits_of(y);
  if (is_nan(a) || is_nan(b)) {
    if (!quiet || is_signaling(take_apart(x)) || is_signaling(take_apart(y)))
      raise_exceptions(INVALID);
    return unordered;
  }
  i128 left = a & TOP_BIT ? TOP_BIT - a : a, right = b & TOP_BIT ? TOP_BIT - b : b;
  return (left > right) - (left < right);
}

/* GCC reads a whole register from these on some ISAs, hence `long`. */
long __eqtf2(quad x, quad y) { return compare(x, y, 1, true); }
long __netf2(quad x, quad y) { return compare(x, y, 1, true); }
long __lttf2(quad x, quad y) { return compare(x, y, 1, false); }
long __letf2(quad x, quad y) { return compare(x, y, 1, false); }
long __gttf2(quad x, quad y) { return compare(x, y, -1, false); }
long __getf2(quad x, quad y) { return compare(x, y, -1, false); }
long __unordtf2(quad x, quad y) { return compare(x, y, 2, true) == 2; }
