/* The conversions that hardware lacks: any with binary128, binary16 or a 128-bit integer. */
#include "float-format.h"

/* For each of GCC's mode names: its type, its member of `union float_bits`, and shared unpacking
 * and packing code. */
#define MODE(mode, type, member, format)                                                           \
  typedef type mode;                                                                               \
  ALWAYS_INLINE struct unpacked from_##mode(mode x) {                                              \
    union float_bits value = {0};                                                                  \
    value.member = x;                                                                              \
    return unpack(format, value.bits);                                                             \
  }                                                                                                \
  static mode to_##mode(struct unpacked x) {                                                       \
    return (union float_bits){pack_and_raise(format, x)}.member;                                   \
  }

MODE(sf, float, binary32, BINARY32)
MODE(df, double, binary64, BINARY64)
MODE(tf, _Float128, binary128, BINARY128)

/* Rounds toward zero. A value out of range saturates. */
static u128 to_integer(struct unpacked x, int width, bool is_signed) {
  if (x.kind == ZERO || (x.kind == FINITE && x.exponent < 0)) return 0;
  bool negative = x.negative && x.kind != NOT_A_NUMBER;
  u128 largest = ~(u128)0 >> (128 - width + is_signed);
  u128 limit = !negative ? largest : is_signed ? largest + 1 : 0;
  u128 magnitude = limit;
  if (x.kind == FINITE && x.exponent < 128 && x.significand >> (127 - x.exponent) <= limit)
    magnitude = x.significand >> (127 - x.exponent);
  else
    raise_exceptions(INVALID);
  return negative ? -magnitude : magnitude;
}

#define RESIZE(verb, from, to)                                                                     \
  to __##verb##from##to##2(from x) { return to_##to(from_##from(x)); }

#define INTEGER(real, mode, type)                                                                  \
  type __fix##real##mode(real x) { return to_integer(from_##real(x), 8 * sizeof(type), true); }    \
  unsigned type __fixuns##real##mode(real x) {                                                     \
    return to_integer(from_##real(x), 8 * sizeof(type), false);                                    \
  }                                                                                                \
  real __float##mode##real(type n) {                                                               \
    return to_##real(normalize(n < 0, n < 0 ? -(u128)n : (u128)n, 0));                             \
  }                                                                                                \
  real __floatun##mode##real(unsigned type n) { return to_##real(normalize(false, n, 0)); }

RESIZE(extend, sf, tf)
RESIZE(extend, df, tf)
RESIZE(trunc, tf, sf)
RESIZE(trunc, tf, df)
INTEGER(tf, si, int)
INTEGER(tf, di, long)
INTEGER(tf, ti, __int128)
INTEGER(sf, ti, __int128)
INTEGER(df, ti, __int128)

#if __LDBL_MANT_DIG__ == 64
MODE(xf, long double, long_double, EXTENDED)
RESIZE(extend, xf, tf)
RESIZE(trunc, tf, xf)
INTEGER(xf, ti, __int128)
#endif

#ifdef __FLT16_MAX__
MODE(hf, _Float16, binary16, BINARY16)
RESIZE(extend, hf, sf)
RESIZE(extend, hf, df)
RESIZE(extend, hf, tf)
RESIZE(trunc, sf, hf)
RESIZE(trunc, df, hf)
RESIZE(trunc, tf, hf)
INTEGER(hf, ti, __int128)
#if __LDBL_MANT_DIG__ == 64
RESIZE(extend, hf, xf)
RESIZE(trunc, xf, hf)
#endif
#endif
