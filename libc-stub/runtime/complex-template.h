/* Complex multiplication and division (C17 G.5.1) and integer powers, for the type REAL.
 *
 * The textbook formulas give NaN + NaN i for some operands whose result is an infinity or a zero.
 * Then each infinite operand is replaced by its direction, and the result is scaled back. */

/* 1 for an infinite part, 0 for a finite one, with its sign. */
static REAL NAME(direction_, )(REAL x) {
  REAL unit = __builtin_isinf(x) ? 1 : 0;
  return __builtin_signbit(x) ? -unit : unit;
}

/* One operand of a product that must be infinite. Returns whether the operand is. */
static bool NAME(tame_, )(REAL *re, REAL *im) {
  bool infinite = __builtin_isinf(*re) || __builtin_isinf(*im);
  if (infinite || __builtin_isnan(*re)) *re = NAME(direction_, )(*re);
  if (infinite || __builtin_isnan(*im)) *im = NAME(direction_, )(*im);
  return infinite;
}

_Complex REAL NAME(__mul, c3)(REAL a, REAL b, REAL c, REAL d) {
  REAL ac = a * c, bd = b * d, ad = a * d, bc = b * c, re = ac - bd, im = ad + bc;
  if (__builtin_isnan(re) && __builtin_isnan(im)) {
    bool infinite =
        __builtin_isinf(ac) || __builtin_isinf(bd) || __builtin_isinf(ad) || __builtin_isinf(bc);
    infinite |= NAME(tame_, )(&a, &b);
    infinite |= NAME(tame_, )(&c, &d);
    if (infinite) re = (a * c - b * d) * __builtin_inff(), im = (a * d + b * c) * __builtin_inff();
  }
  return __builtin_complex(re, im);
}

/* (a + bi) / (c + di) for |c| >= |d|, by Smith's method, scaled away from overflow and underflow.
 */
static _Complex REAL NAME(smith_, )(WIDE a, WIDE b, WIDE c, WIDE d) {
  WIDE top = ABS(a) > ABS(b) ? ABS(a) : ABS(b), scale = 1;
  if (ABS(c) >= LIMIT(MAX) / 2 || (top >= LIMIT(MAX) / 2 && ABS(c) > 1))
    scale = 0.5f;
  else if ((ABS(c) < LIMIT(EPSILON) || ABS(a) < LIMIT(MIN) || ABS(b) < LIMIT(MIN)) &&
           top + ABS(c) < LIMIT(MAX) / 4 * LIMIT(EPSILON))
    scale = 1 / LIMIT(EPSILON);
  a *= scale, b *= scale, c *= scale, d *= scale;
  WIDE ratio = d / c, denominator = c + d * ratio;
  bool lost = d != 0 && ABS(ratio) < LIMIT(MIN);
  WIDE re = a + (lost ? d * (b / c) : b * ratio), im = b - (lost ? d * (a / c) : a * ratio);
  return __builtin_complex((REAL)(re / denominator), (REAL)(im / denominator));
}

_Complex REAL NAME(__div, c3)(REAL a, REAL b, REAL c, REAL d) {
  _Complex REAL quotient =
      ABS(c) < ABS(d) ? NAME(smith_, )(b, -a, d, -c) : NAME(smith_, )(a, b, c, d);
  if (!__builtin_isnan(__real__ quotient) || !__builtin_isnan(__imag__ quotient)) return quotient;
  REAL scale = __builtin_inff();
  if (c == 0 && d == 0) {
    if (__builtin_signbit(c)) scale = -scale;
    return __builtin_complex(a * scale, b * scale);
  }
  if (__builtin_isfinite(a) && __builtin_isfinite(b) && NAME(tame_, )(&c, &d))
    scale = 0, a /= 2, b /= 2;
  else if (!__builtin_isfinite(c) || !__builtin_isfinite(d) ||
           (__builtin_isfinite(a) && __builtin_isfinite(b)) || !NAME(tame_, )(&a, &b))
    return quotient;
  return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}

REAL NAME(__powi, f2)(REAL base, int exponent) {
  unsigned rest = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent;
  REAL power = rest & 1 ? base : 1;
  while (rest >>= 1) {
    base *= base;
    if (rest & 1) power *= base;
  }
  return exponent < 0 ? 1 / power : power;
}

#undef REAL
#undef WIDE
#undef NAME
#undef LIMIT
