/* Sine, cosine and tangent.
 *
 * With x = n pi / 64 + r, sin x is S cos r + C sin r, where the table gives S and C, the sine and
 * cosine of n pi / 64, and |r| < 0.025. The cosine is the sine 32 steps on. */
#include "libm.h"

/* sin(n pi / 64): its leading 26 bits and the rest. */
static const struct pair sines[128] = {
    {0, 0},
    {0x1.91f65fp-5, 0x1.0dd813e6ed42fp-33},
    {0x1.917a6b8p-4, 0x1.0a6d0af87639dp-30},
    {0x1.2c81068p-3, 0x1.a3984e8898005p-29},
    {0x1.8f8b838p-3, 0x1.1a6982ad92e64p-29},
    {0x1.f19f978p-3, 0x1.90af8d57a4222p-30},
    {0x1.2940628p-2, 0x1.b567c16a2d726p-28},
    {0x1.58f9a7p-2, 0x1.6ac7f73f8409p-28},
    {0x1.87de2ap-2, 0x1.abaa58b469891p-28},
    {0x1.b5d1008p-2, 0x1.e15cc02b66c59p-30},
    {0x1.e2b5d38p-2, 0x1.bd8ec78362475p-36},
    {0x1.0738798p-1, 0x1.22ffed9697fafp-29},
    {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29},
    {0x1.30ff7f8p-1, 0x1.385c0d3840ce7p-27},
    {0x1.44cf32p-1, 0x1.4247758601da9p-27},
    {0x1.57d693p-1, 0x1.233b27e8a8df6p-27},
    {0x1.6a09e6p-1, 0x1.9fcef32422cbfp-27},
    {0x1.7b5df2p-1, 0x1.3557d76f0ac85p-28},
    {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28},
    {0x1.9b3e04p-1, 0x1.fce1d02cf11d8p-27},
    {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29},
    {0x1.b72834p-1, 0x1.465b8f643960dp-27},
    {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29},
    {0x1.ced7afp-1, 0x1.0f31dcbc30929p-27},
    {0x1.d906bc8p-1, 0x1.cca3518a2bf31p-27},
    {0x1.e2121p-1, 0x1.3da1b92feb389p-27},
    {0x1.e9f415p-1, 0x1.b18b769760b1ep-27},
    {0x1.f0a7ef8p-1, 0x1.c9186b952c7aep-28},
    {0x1.f6297c8p-1, 0x1.fdd72c0ab10b9p-27},
    {0x1.fa75578p-1, 0x1.c22945a85f573p-27},
    {0x1.fd88dap-1, 0x1.e89292cf04139p-28},
    {0x1.ff621ep-1, 0x1.bcb6bef1d421fp-28},
    {0x1p+0, 0},
    {0x1.ff621ep-1, 0x1.bcb6bef1d421fp-28},
    {0x1.fd88dap-1, 0x1.e89292cf04139p-28},
    {0x1.fa75578p-1, 0x1.c22945a85f573p-27},
    {0x1.f6297c8p-1, 0x1.fdd72c0ab10b9p-27},
    {0x1.f0a7ef8p-1, 0x1.c9186b952c7aep-28},
    {0x1.e9f415p-1, 0x1.b18b769760b1ep-27},
    {0x1.e2121p-1, 0x1.3da1b92feb389p-27},
    {0x1.d906bc8p-1, 0x1.cca3518a2bf31p-27},
    {0x1.ced7afp-1, 0x1.0f31dcbc30929p-27},
    {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29},
    {0x1.b72834p-1, 0x1.465b8f643960dp-27},
    {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29},
    {0x1.9b3e04p-1, 0x1.fce1d02cf11d8p-27},
    {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28},
    {0x1.7b5df2p-1, 0x1.3557d76f0ac85p-28},
    {0x1.6a09e6p-1, 0x1.9fcef32422cbfp-27},
    {0x1.57d693p-1, 0x1.233b27e8a8df6p-27},
    {0x1.44cf32p-1, 0x1.4247758601da9p-27},
    {0x1.30ff7f8p-1, 0x1.385c0d3840ce7p-27},
    {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29},
    {0x1.0738798p-1, 0x1.22ffed9697fafp-29},
    {0x1.e2b5d38p-2, 0x1.bd8ec78362475p-36},
    {0x1.b5d1008p-2, 0x1.e15cc02b66c59p-30},
    {0x1.87de2ap-2, 0x1.abaa58b469891p-28},
    {0x1.58f9a7p-2, 0x1.6ac7f73f8409p-28},
    {0x1.2940628p-2, 0x1.b567c16a2d726p-28},
    {0x1.f19f978p-3, 0x1.90af8d57a4222p-30},
    {0x1.8f8b838p-3, 0x1.1a6982ad92e64p-29},
    {0x1.2c81068p-3, 0x1.a3984e8898005p-29},
    {0x1.917a6b8p-4, 0x1.0a6d0af87639dp-30},
    {0x1.91f65fp-5, 0x1.0dd813e6ed42fp-33},
    {0, 0},
    {-0x1.91f65fp-5, -0x1.0dd813e6ed42fp-33},
    {-0x1.917a6b8p-4, -0x1.0a6d0af87639dp-30},
    {-0x1.2c81068p-3, -0x1.a3984e8898005p-29},
    {-0x1.8f8b838p-3, -0x1.1a6982ad92e64p-29},
    {-0x1.f19f978p-3, -0x1.90af8d57a4222p-30},
    {-0x1.2940628p-2, -0x1.b567c16a2d726p-28},
    {-0x1.58f9a7p-2, -0x1.6ac7f73f8409p-28},
    {-0x1.87de2ap-2, -0x1.abaa58b469891p-28},
    {-0x1.b5d1008p-2, -0x1.e15cc02b66c59p-30},
    {-0x1.e2b5d38p-2, -0x1.bd8ec78362475p-36},
    {-0x1.0738798p-1, -0x1.22ffed9697fafp-29},
    {-0x1.1c73b38p-1, -0x1.ae68c86c9774ap-29},
    {-0x1.30ff7f8p-1, -0x1.385c0d3840ce7p-27},
    {-0x1.44cf32p-1, -0x1.4247758601da9p-27},
    {-0x1.57d693p-1, -0x1.233b27e8a8df6p-27},
    {-0x1.6a09e6p-1, -0x1.9fcef32422cbfp-27},
    {-0x1.7b5df2p-1, -0x1.3557d76f0ac85p-28},
    {-0x1.8bc8068p-1, -0x1.8a8ba05a743dap-28},
    {-0x1.9b3e04p-1, -0x1.fce1d02cf11d8p-27},
    {-0x1.a9b6628p-1, -0x1.0ea1a3033ec62p-29},
    {-0x1.b72834p-1, -0x1.465b8f643960dp-27},
    {-0x1.c38b2fp-1, -0x1.80bdb0d23e9d1p-29},
    {-0x1.ced7afp-1, -0x1.0f31dcbc30929p-27},
    {-0x1.d906bc8p-1, -0x1.cca3518a2bf31p-27},
    {-0x1.e2121p-1, -0x1.3da1b92feb389p-27},
    {-0x1.e9f415p-1, -0x1.b18b769760b1ep-27},
    {-0x1.f0a7ef8p-1, -0x1.c9186b952c7aep-28},
    {-0x1.f6297c8p-1, -0x1.fdd72c0ab10b9p-27},
    {-0x1.fa75578p-1, -0x1.c22945a85f573p-27},
    {-0x1.fd88dap-1, -0x1.e89292cf04139p-28},
    {-0x1.ff621ep-1, -0x1.bcb6bef1d421fp-28},
    {-0x1p+0, 0},
    {-0x1.ff621ep-1, -0x1.bcb6bef1d421fp-28},
    {-0x1.fd88dap-1, -0x1.e89292cf04139p-28},
    {-0x1.fa75578p-1, -0x1.c22945a85f573p-27},
    {-0x1.f6297c8p-1, -0x1.fdd72c0ab10b9p-27},
    {-0x1.f0a7ef8p-1, -0x1.c9186b952c7aep-28},
    {-0x1.e9f415p-1, -0x1.b18b769760b1ep-27},
    {-0x1.e2121p-1, -0x1.3da1b92feb389p-27},
    {-0x1.d906bc8p-1, -0x1.cca3518a2bf31p-27},
    {-0x1.ced7afp-1, -0x1.0f31dcbc30929p-27},
    {-0x1.c38b2fp-1, -0x1.80bdb0d23e9d1p-29},
    {-0x1.b72834p-1, -0x1.465b8f643960dp-27},
    {-0x1.a9b6628p-1, -0x1.0ea1a3033ec62p-29},
    {-0x1.9b3e04p-1, -0x1.fce1d02cf11d8p-27},
    {-0x1.8bc8068p-1, -0x1.8a8ba05a743dap-28},
    {-0x1.7b5df2p-1, -0x1.3557d76f0ac85p-28},
    {-0x1.6a09e6p-1, -0x1.9fcef32422cbfp-27},
    {-0x1.57d693p-1, -0x1.233b27e8a8df6p-27},
    {-0x1.44cf32p-1, -0x1.4247758601da9p-27},
    {-0x1.30ff7f8p-1, -0x1.385c0d3840ce7p-27},
    {-0x1.1c73b38p-1, -0x1.ae68c86c9774ap-29},
    {-0x1.0738798p-1, -0x1.22ffed9697fafp-29},
    {-0x1.e2b5d38p-2, -0x1.bd8ec78362475p-36},
    {-0x1.b5d1008p-2, -0x1.e15cc02b66c59p-30},
    {-0x1.87de2ap-2, -0x1.abaa58b469891p-28},
    {-0x1.58f9a7p-2, -0x1.6ac7f73f8409p-28},
    {-0x1.2940628p-2, -0x1.b567c16a2d726p-28},
    {-0x1.f19f978p-3, -0x1.90af8d57a4222p-30},
    {-0x1.8f8b838p-3, -0x1.1a6982ad92e64p-29},
    {-0x1.2c81068p-3, -0x1.a3984e8898005p-29},
    {-0x1.917a6b8p-4, -0x1.0a6d0af87639dp-30},
    {-0x1.91f65fp-5, -0x1.0dd813e6ed42fp-33},
};

/* pi / 64 in three parts, of which the first two have 27 bits; and as a pair. */
static const double STEP[3] = {0x1.921fb54p-5, 0x1.10b461p-35, 0x1.a62633145c06ep-63};
static const struct pair STEP_PAIR = {0x1.921fb54442d18p-5, 0x1.1a62633145c07p-59};

struct reduced {
  u64 n;
  struct pair r;
};

/* For any finite x of at least 2^-7. The bits of 1 / (2 pi) that would give whole turns are
 * skipped, and the next 192 are multiplied by the significand. No double lies within 2^-62 of a
 * multiple of pi / 2, so more than 64 good bits remain. */
static NOINLINE struct reduced reduce_exactly(double x) {
  u64 significand = (bits_of(x) & FRACTION_MASK) | 1UL << 52,
      skipped = (magnitude_bits(x) >> 52) - 1075 + 128, window[3];
  for (int i = 0; i < 3; i++) window[i] = turn_bits_at(skipped + 64 * i);
  u128 bottom = (u128)significand * window[2],
       top = significand * join(window[0], window[1]) + high(bottom);
  i128 fraction = top << 7 | (u64)bottom >> 57;
  u64 n = (high(top) >> 57) + (fraction < 0);

  // Three pieces, each exact as a double.
  double first = (long)(fraction >> 88) * 0x1p-40,
         second = (long)(fraction >> 44 & 0xfffffffffff) * 0x1p-84,
         third = (long)(fraction & 0xfffffffffff) * 0x1p-128;
  struct pair steps = exact_sum(first, second),
              r = pair_product(exact_sum(steps.hi, steps.lo + third), STEP_PAIR);
  r = ordered_sum(r.hi, r.lo);
  return x < 0 ? (struct reduced){-n, negated(r)} : (struct reduced){n, r};
}

ALWAYS_INLINE struct reduced reduce(double x) {
  if (unlikely(magnitude_bits(x) >= POWER_BITS(21))) return reduce_exactly(x);
  // A conversion truncates in every rounding direction, so a small x always has n = 0.
  long steps = x * (64 / M_PI) + with_sign_of(0.5, x);
  double n = steps, rest = x - n * STEP[0], r = rest - n * STEP[1];
  // Too near a multiple of the step, the three parts do not leave enough good bits.
  if (unlikely(magnitude_bits(r) < POWER_BITS(-20)) && steps) return reduce_exactly(x);
  return (struct reduced){steps, {r, (rest - r - n * STEP[1]) - n * STEP[2]}};
}

/* sin(n pi / 64 + r). */
ALWAYS_INLINE struct pair sine(u64 n, struct pair reduced) {
  struct pair s = sines[n % 128], c = sines[(n + 32) % 128];
  double r = rounded(reduced), square = r * r, head = leading_half(reduced.hi);
  double sine_rest = r * square * (-1. / 6 + square * (1. / 120 - square * (1. / 5040)));
  double cosine_rest = square * ((-1. / 2 + square * (1. / 24)) -
                                 square * square * (1. / 720 - square * (1. / 40320)));
  struct pair sum = ordered_sum(s.hi, c.hi * head);
  double small =
      sum.lo + s.lo + c.lo * head + rounded(c) * (reduced.hi - head + reduced.lo + sine_rest);
  return (struct pair){sum.hi, small + rounded(s) * cosine_rest};
}

ALWAYS_INLINE bool is_tiny_or_special(double x) {
  return magnitude_bits(x) - POWER_BITS(-27) >= INFINITY_BITS - POWER_BITS(-27);
}
/* `tiny` is the result for a tiny argument. */
static double special(double x, double tiny) {
  return __builtin_isfinite(x) ? tiny : outside_domain(x);
}

double sin(double x) {
  if (unlikely(is_tiny_or_special(x))) return special(x, x);
  struct reduced y = reduce(x);
  return rounded(sine(y.n, y.r));
}

double cos(double x) {
  if (unlikely(is_tiny_or_special(x))) return special(x, 1);
  struct reduced y = reduce(x);
  return rounded(sine(y.n + 32, y.r));
}

double tan(double x) {
  if (unlikely(is_tiny_or_special(x))) return special(x, x);
  struct reduced y = reduce(x);
  return rounded(pair_quotient(sine(y.n, y.r), sine(y.n + 32, y.r)));
}

void sincos(double x, double *s, double *c) {
  if (unlikely(is_tiny_or_special(x))) return *s = special(x, x), (void)(*c = special(x, 1));
  struct reduced y = reduce(x);
  *s = rounded(sine(y.n, y.r));
  *c = rounded(sine(y.n + 32, y.r));
}

/* `sine` to about 38 bits, `steps` on from x. */
ALWAYS_INLINE double rough_sine(struct reduced y, int steps) {
  double s = rounded(sines[(y.n + steps) % 128]), c = rounded(sines[(y.n + steps + 32) % 128]),
         r = rounded(y.r), square = r * r;
  return s + c * r +
         square * (s * (-1. / 2 + square * (1. / 24)) + c * r * (-1. / 6 + square * (1. / 120)));
}

float sinf(float x) {
  return unlikely(is_tiny_or_special(x)) ? special(x, x) : rough_sine(reduce(x), 0);
}
float cosf(float x) {
  return unlikely(is_tiny_or_special(x)) ? special(x, 1) : rough_sine(reduce(x), 32);
}

float tanf(float x) {
  if (unlikely(is_tiny_or_special(x))) return special(x, x);
  struct reduced y = reduce(x);
  return rough_sine(y, 0) / rough_sine(y, 32);
}

void sincosf(float x, float *s, float *c) { *s = sinf(x), *c = cosf(x); }
