/* Exponentials, logarithms, powers, roots and hyperbolic functions of long double. */
#include "long-double.h"

static const struct real_pair LN_10 = {0x1.26bb1bbb555p+1L,
                                       9.552886994363152610667562038988628773e-15L},
                              LOG2_E = {0x1.71547652b82ep+0L,
                                        6.681693421491870274591345102985402986e-15L},
                              LOG10_E = {0x1.bcb7b1526e5p-2L,
                                         7.881393137397772293956488891933036666e-16L},
                              THIRD = {0x1.555555555554p-2L,
                                       1.184237892933500309785207112630208333e-15L};

/* a + b exactly. */
static struct real_pair two_sum(real a, real b) {
  real sum = a + b, part_of_b = sum - a;
  return (struct real_pair){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

static real upper_half(real x) {
  real spread = x * BY_PRECISION(0x1p32L + 1, 0x1p57L + 1);
  return spread - (spread - x);
}

/* To some 48 bits more than a long double holds. */
static struct real_pair times(struct real_pair a, struct real_pair b) {
  real a_head = upper_half(a.hi), b_head = upper_half(b.hi), a_tail = a.hi - a_head,
       b_tail = b.hi - b_head;
  real product = a.hi * b.hi,
       error = a_head * b_head - product + a_head * b_tail + a_tail * b_head + a_tail * b_tail;
  return two_sum(product, error + a.hi * b.lo + a.lo * (b.hi + b.lo));
}

static struct real_pair plus(struct real_pair a, struct real_pair b) {
  struct real_pair sum = two_sum(a.hi, b.hi);
  return two_sum(sum.hi, sum.lo + a.lo + b.lo);
}

static struct real_pair alone(real x) { return (struct real_pair){x, 0}; }

/* e^x / 2^k - 1, where k is the integer nearest to x / ln 2. */
static struct real_pair reduced_exponential(struct real_pair x, int *k) {
  static const real inverse_factorials[] = {
      // 1 / n!, from n = 2.
      5.0e-1L,
      1.666666666666666666666666666666666667e-1L,
      4.166666666666666666666666666666666667e-2L,
      8.333333333333333333333333333333333333e-3L,
      1.388888888888888888888888888888888889e-3L,
      1.984126984126984126984126984126984127e-4L,
      2.480158730158730158730158730158730159e-5L,
      2.755731922398589065255731922398589065e-6L,
      2.755731922398589065255731922398589065e-7L,
      2.505210838544171877505210838544171878e-8L,
      2.087675698786809897921009032120143231e-9L,
      1.605904383682161459939237717015494793e-10L,
      1.147074559772972471385169797868210567e-11L,
      7.647163731819816475901131985788070444e-13L,
      4.779477332387385297438207491117544028e-14L,
      2.811457254345520763198945583010320016e-15L,
      1.561920696858622646221636435005733342e-16L,
      8.220635246624329716955981236872280749e-18L,
      4.110317623312164858477990618436140375e-19L,
      1.957294106339126123084757437350543036e-20L,
      8.896791392450573286748897442502468343e-22L,
      3.868170170630684037716911931522812323e-23L,
      1.611737571096118349048713304801171801e-24L,
      6.446950284384473396194853219204687205e-26L,
  };
  *k = lround((double)x.hi * M_LOG2E);
  struct real_pair r = two_sum(x.hi - *k * LONG_LN_2.hi, x.lo - *k * LONG_LN_2.lo);
  real sum = 0;
  for (int i = BY_PRECISION(15, 24); i--;) sum = sum * r.hi + inverse_factorials[i];
  return two_sum(r.hi, r.hi * r.hi * sum + r.lo * (1 + r.hi));
}

/* e^x 2^shift, for a finite x. */
static real exponential(struct real_pair x, int shift) {
  if (fabsl(x.hi) > 12000) return scalbnl(1, x.hi > 0 ? INT_MAX : INT_MIN);
  int k;
  real scaled = plus(alone(1), reduced_exponential(x, &k)).hi;
  return scalbnl(scaled, k + shift);
}

static real power_of_base(real x, struct real_pair log_of_base) {
  if (!isfinite(x)) return x == -INFINITY ? 0 : x + x;
  return exponential(fabsl(x) > 0x1p80L ? alone(x) : times(alone(x), log_of_base), 0);
}

real expl(real x) { return power_of_base(x, alone(1)); }
real exp10l(real x) { return power_of_base(x, LN_10); }
real exp2l(real x) {
  return fabsl(x) < 20000 && x == (int)x ? scalbnl(1, x) : power_of_base(x, LONG_LN_2);
}

real expm1l(real x) {
  if (x == 0 || !isless(fabsl(x), 90)) return x == 0 ? x : isless(x, 0) ? -1 : expl(x);
  int k;
  struct real_pair small = reduced_exponential(alone(x), &k);
  return scalbnl(plus(two_sum(1, -scalbnl(1, -k)), small).hi, k);
}

/* ln x is k ln 2 + 2 atanh s, where x = 2^k m and s = (m - 1) / (m + 1). x is positive and finite.
 */
static struct real_pair logarithm(real x) {
  int k;
  real m = frexpl(x, &k);
  if (m < M_SQRT1_2) m *= 2, k--;
  struct real_pair divisor = two_sum(m, 1), s = alone((m - 1) / divisor.hi),
                   back = times(s, divisor);
  s.lo = (m - 1 - back.hi - back.lo) / divisor.hi;
  struct real_pair square = times(s, s);
  real rest = 0;
  for (int n = BY_PRECISION(31, 51); n > 3; n -= 2) rest = (rest + 1.0L / n) * square.hi;
  struct real_pair half = plus(s, times(times(s, square), plus(THIRD, alone(rest))));
  return plus(times(alone(k), LONG_LN_2), (struct real_pair){2 * half.hi, 2 * half.lo});
}

static real scaled_logarithm(real x, struct real_pair factor) {
  if (x == 0) return __math_pole(-1);
  if (isless(x, 0)) return __math_invalid();
  return isfinite(x) ? times(logarithm(x), factor).hi : x + x;
}

real logl(real x) { return scaled_logarithm(x, alone(1)); }
real log2l(real x) { return scaled_logarithm(x, LOG2_E); }
real log10l(real x) { return scaled_logarithm(x, LOG10_E); }

real log1pl(real x) {
  if (!isgreater(x, -1) || isinf(x)) return logl(1 + x);
  if (fabsl(x) < EPSILON / 4) return x;
  struct real_pair sum = two_sum(1, x);
  return plus(logarithm(sum.hi), alone(sum.lo / sum.hi)).hi;
}

real powl(real x, real y) {
  if (y == 0 || x == 1) return 1;
  if (isunordered(x, y)) return x + y;
  bool is_integer = truncl(y) == y;
  real base = fabsl(x), sign = signbit(x) && is_integer && truncl(y / 2) != y / 2 ? -1 : 1;
  if (base == 1 && is_integer) return sign;
  if (x == 0 && y < 0 && !isinf(y)) return __math_pole(sign);
  if (x == 0 || isinf(x) || isinf(y)) return (base > 1) == (y > 0) ? sign * INFINITY : sign * 0;
  if (x < 0 && !is_integer) return __math_invalid();
  struct real_pair log = logarithm(base);
  return sign * exponential(fabsl(y) > 0x1p200L ? alone(log.hi * copysignl(0x1p200L, y))
                                                : times(log, alone(y)),
                            0);
}

real cbrtl(real x) {
  if (x == 0 || !isfinite(x)) return x + x;
  int thirds = ilogbl(x) / 3;
  real m = scalbnl(x, -3 * thirds), root = cbrt(m);
  for (int i = 0; i < 2; i++) {
    struct real_pair cube = times(times(alone(root), alone(root)), alone(root));
    root += (m - cube.hi - cube.lo) / (3 * root * root);
  }
  return scalbnl(root, thirds);
}

real hypotl(real x, real y) {
  if (!isfinite(x) || !isfinite(y)) return isinf(x) || isinf(y) ? INFINITY : x + y;
  real large = fmaxl(fabsl(x), fabsl(y)), small = fminl(fabsl(x), fabsl(y));
  if (small == 0 || ilogbl(large) - ilogbl(small) > 120) return large + small;
  int scale = ilogbl(large);
  struct real_pair a = alone(scalbnl(large, -scale)), b = alone(scalbnl(small, -scale));
  return scalbnl(sqrtl(plus(times(a, a), times(b, b)).hi), scale);
}

real sinhl(real x) {
  if (x == 0 || !isfinite(x)) return x + x;
  if (fabsl(x) > 45) return copysignl(exponential(alone(fabsl(x)), -1), x);
  real grown = expm1l(fabsl(x));
  return copysignl((grown + grown / (grown + 1)) / 2, x);
}

real coshl(real x) {
  if (!isfinite(x)) return x * x;
  real half = exponential(alone(fabsl(x)), -1);
  return half + 0.25L / half;
}

real tanhl(real x) {
  if (isgreater(fabsl(x), 45)) return copysignl(1, x);
  real grown = expm1l(2 * fabsl(x));
  return copysignl(grown / (grown + 2), x);
}

real asinhl(real x) {
  real a = fabsl(x);
  if (!isless(a, 0x1p60L)) return copysignl(logl(a) + M_LN2l, x);
  return a < EPSILON ? x : copysignl(log1pl(a + a * a / (1 + sqrtl(1 + a * a))), x);
}

real acoshl(real x) {
  if (isless(x, 1)) return __math_invalid();
  return isless(x, 0x1p60L) ? log1pl(x - 1 + sqrtl((x - 1) * (x + 1))) : logl(x) + M_LN2l;
}

real atanhl(real x) {
  real a = fabsl(x);
  if (isgreaterequal(a, 1)) return a == 1 ? __math_pole(x) : __math_invalid();
  return isless(a, EPSILON) ? x : copysignl(log1pl(2 * a / (1 - a)) / 2, x);
}
