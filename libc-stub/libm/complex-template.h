/* The functions of <complex.h> for the type REAL, whose functions F names, with the special values
 * of C17's Annex G. The inverse functions follow Kahan, "Branch cuts for complex elementary
 * functions". */
#define COMPLEX _Complex REAL
#define MAKE(re, im) __builtin_complex((REAL)(re), (REAL)(im))
#define PARTS REAL x = __real__ z, y = __imag__ z

REAL F(creal)(COMPLEX z) { return __real__ z; }
REAL F(cimag)(COMPLEX z) { return __imag__ z; }
REAL F(cabs)(COMPLEX z) { return F(hypot)(__real__ z, __imag__ z); }
REAL F(carg)(COMPLEX z) { return F(atan2)(__imag__ z, __real__ z); }
COMPLEX F(conj)(COMPLEX z) { return MAKE(__real__ z, -__imag__ z); }
COMPLEX F(cproj)(COMPLEX z) {
  return isinf(__real__ z) || isinf(__imag__ z) ? MAKE(INFINITY, F(copysign)(0, __imag__ z)) : z;
}

static COMPLEX F(times_i)(COMPLEX z) { return MAKE(-__imag__ z, __real__ z); }
static COMPLEX F(over_i)(COMPLEX z) { return MAKE(__imag__ z, -__real__ z); }

/* e^x (c + s i), where e^x alone may overflow. A zero part stays zero. */
static COMPLEX F(grow)(REAL x, REAL c, REAL s) {
  REAL half = isgreater(x, 700) ? F(exp)(x / 2) : 1, rest = half == 1 ? F(exp)(x) : half;
  return MAKE(c * half * rest, s == 0 ? s : s * half * rest);
}

COMPLEX F(cexp)(COMPLEX z) {
  PARTS, s, c;
  if (isinf(x) && !isfinite(y)) return x < 0 ? MAKE(0, F(copysign)(0, y)) : MAKE(x, y - y);
  F(sincos)(y, &s, &c);
  return F(grow)(x, c, s);
}

COMPLEX F(clog)(COMPLEX z) {
  PARTS, large = F(fmax)(F(fabs)(x), F(fabs)(y)), small = F(fmin)(F(fabs)(x), F(fabs)(y)), size;
  if (isfinite(x) && isfinite(y) && large > 0.5 && large < 2) {
    // Near the unit circle x^2 + y^2 - 1 cancels, so the squares' rounding errors are kept.
    REAL first = large * large, second = small * small, shifted = first - 1, sum = shifted + second;
    size = F(log1p)(sum + ((first - (shifted + 1)) + F(fma)(large, large, -first) +
                           F(fma)(small, small, -second))) /
           2;
  } else {
    int shift = isgreater(large, 0x1p1000) ? -1 : isless(large, 0x1p-1000) ? 120 : 0;
    size = F(log)(F(hypot)(F(scalbn)(x, shift), F(scalbn)(y, shift))) - shift * (REAL)M_LN2l;
  }
  return MAKE(size, F(atan2)(y, x));
}

COMPLEX F(cpow)(COMPLEX z, COMPLEX power) { return power == 0 ? 1 : F(cexp)(power * F(clog)(z)); }

COMPLEX F(csqrt)(COMPLEX z) {
  PARTS;
  if (isinf(y)) return MAKE(INFINITY, y);
  if (isinf(x))
    return x > 0 ? MAKE(x, F(copysign)(y - y, y)) : MAKE(F(fabs)(y - y), F(copysign)(x, y));
  if (x == 0 && y == 0) return MAKE(0, y);
  REAL large = F(fmax)(F(fabs)(x), F(fabs)(y)), scale = isgreater(large, 1) ? 0.5 : 0x1p60;
  REAL a = F(fabs)(x) * scale * scale,
       root = F(sqrt)((a + F(hypot)(a, y * scale * scale)) / 2) / scale,
       other = F(fabs)(y) / (2 * root);
  return signbit(x) ? MAKE(other, F(copysign)(root, y)) : MAKE(root, F(copysign)(other, y));
}

/* cosh z, or with `odd` sinh z. */
static COMPLEX F(hyperbolic)(COMPLEX z, bool odd) {
  PARTS, s, c, sign = F(copysign)(1, x);
  if (!isfinite(y) && x == 0) return odd ? MAKE(x, y - y) : MAKE(y - y, 0);
  if (!isfinite(y) && isinf(x)) return MAKE(odd ? x : INFINITY, y - y);
  F(sincos)(y, &s, &c);
  if (isgreater(F(fabs)(x), 45))
    return F(grow)(F(fabs)(x), (odd ? sign : 1) * c / 2, (odd ? 1 : sign) * s / 2);
  REAL even_part = F(cosh)(x), odd_part = F(sinh)(x);
  return MAKE((odd ? odd_part : even_part) * c,
              x != x && y == 0 ? y : (odd ? even_part : odd_part) * s);
}

COMPLEX F(ccosh)(COMPLEX z) { return F(hyperbolic)(z, false); }
COMPLEX F(csinh)(COMPLEX z) { return F(hyperbolic)(z, true); }

COMPLEX F(ctanh)(COMPLEX z) {
  PARTS, s, c;
  if (!isfinite(y))
    return isinf(x) ? MAKE(F(copysign)(1, x), F(copysign)(0, y)) : MAKE(x == 0 ? x : y - y, y - y);
  F(sincos)(y, &s, &c);
  if (isgreater(F(fabs)(x), 45))
    return MAKE(F(copysign)(1, x), 4 * s * c * F(exp)(-2 * F(fabs)(x)));
  REAL odd_part = F(sinh)(x), divisor = odd_part * odd_part + c * c;
  return MAKE(odd_part * F(cosh)(x) / divisor, y == 0 ? y : s * c / divisor);
}

COMPLEX F(ccos)(COMPLEX z) { return F(ccosh)(F(times_i)(z)); }
COMPLEX F(csin)(COMPLEX z) { return F(over_i)(F(csinh)(F(times_i)(z))); }
COMPLEX F(ctan)(COMPLEX z) { return F(over_i)(F(ctanh)(F(times_i)(z))); }

/* Whether 1 is nothing beside z, or z is not finite. */
static bool F(is_vast)(COMPLEX z) {
  return !isless(F(fabs)(__real__ z), 0x1p60) || !isless(F(fabs)(__imag__ z), 0x1p60);
}

COMPLEX F(cacos)(COMPLEX z) {
  PARTS;
  if (F(is_vast)(z))
    return MAKE(x == 0 ? M_PI_2l : F(atan2)(F(fabs)(y), x),
                F(copysign)(__real__ F(clog)(z) + (REAL)M_LN2l, -y));
  COMPLEX below = F(csqrt)(MAKE(1 - x, -y)), above = F(csqrt)(MAKE(1 + x, y));
  return MAKE(2 * F(atan2)(__real__ below, __real__ above),
              F(asinh)(__real__ above * __imag__ below - __imag__ above * __real__ below));
}

COMPLEX F(casin)(COMPLEX z) {
  PARTS;
  if (F(is_vast)(z)) return MAKE(x == 0 ? x : F(atan2)(x, F(fabs)(y)), -__imag__ F(cacos)(z));
  COMPLEX below = F(csqrt)(MAKE(1 - x, -y)), above = F(csqrt)(MAKE(1 + x, y));
  return MAKE(F(atan2)(x, __real__ below * __real__ above - __imag__ below * __imag__ above),
              -__imag__ F(cacos)(z));
}

COMPLEX F(cacosh)(COMPLEX z) {
  COMPLEX angle = F(cacos)(z);
  return MAKE(F(fabs)(__imag__ angle), F(copysign)(__real__ angle, __imag__ z));
}

COMPLEX F(catanh)(COMPLEX z) {
  PARTS, a = F(fabs)(x);
  if (F(is_vast)(z)) {
    REAL size = F(hypot)(x / 2, y / 2),
         angle = y != y || (x != x && !isinf(y)) ? NAN : F(copysign)(M_PI_2l, y);
    return MAKE(x == 0 || isinf(size) ? F(copysign)(0, x) : x / size / size / 4, angle);
  }
  REAL size = a == 1 && F(fabs)(y) < 0x1p-60 ? ((REAL)M_LN2l - F(log)(F(fabs)(y))) / 2
                                             : F(log1p)(4 * a / ((1 - a) * (1 - a) + y * y)) / 4;
  return MAKE(F(copysign)(size, x), F(atan2)(2 * y, (1 - a) * (1 + a) - y * y) / 2);
}

COMPLEX F(casinh)(COMPLEX z) { return F(times_i)(F(casin)(F(over_i)(z))); }
COMPLEX F(catan)(COMPLEX z) { return F(over_i)(F(catanh)(F(times_i)(z))); }
