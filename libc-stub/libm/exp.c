/* Exponentials and hyperbolic functions.
 *
 * With x = n ln(2) / 128 + r and n = 128 k + j, e^x is 2^k * 2^(j / 128) * e^r, where |r| < 0.0028.
 */
#include "libm.h"

/* 2^(j / 128): its leading 26 bits and the rest. */
static const struct pair powers[128] = {
    {0x1p+0, 0},
    {0x1.0163da8p+0, 0x1.fb33356d84a67p-28},
    {0x1.02c9a38p+0, 0x1.9de0183b9bdf3p-26},
    {0x1.04315e8p+0, 0x1.b9fe12f5ce3e7p-30},
    {0x1.059b0dp+0, 0x1.8ac2ba1d73e2ap-27},
    {0x1.0706b28p+0, 0x1.ddf6ddc6dc404p-28},
    {0x1.0874518p+0, 0x1.d66f20230d7c9p-30},
    {0x1.09e3ec8p+0, 0x1.6379c1a290f03p-27},
    {0x1.0b55868p+0, 0x1.3e6243d8a62e5p-26},
    {0x1.0cc9228p+0, 0x1.b923fba03db83p-27},
    {0x1.0e3ec3p+0, 0x1.69e8d10103a17p-27},
    {0x1.0fb66a8p+0, 0x1.ffb4c6bc8c824p-26},
    {0x1.11301dp+0, 0x1.25b50a4ebbf1bp-32},
    {0x1.12abdcp+0, 0x1.b0c72fee4aeb5p-30},
    {0x1.1429aa8p+0, 0x1.aa4b77ecd0406p-26},
    {0x1.15a98c8p+0, 0x1.4b1ca24901aaep-29},
    {0x1.172b838p+0, 0x1.1f545eb737df2p-26},
    {0x1.18af938p+0, 0x1.191bd3777ee17p-29},
    {0x1.1a35be8p+0, 0x1.b7e5ba9e5b4c8p-27},
    {0x1.1bbe08p+0, 0x1.011734e6ac79dp-26},
    {0x1.1d4873p+0, 0x1.68b9aa7805b8p-28},
    {0x1.1ed502p+0, 0x1.7e6c8e5c40dp-27},
    {0x1.2063b88p+0, 0x1.8a3358ee3bac1p-30},
    {0x1.21f499p+0, 0x1.7ddc962552fd3p-28},
    {0x1.2387a68p+0, 0x1.9d588e19b07ebp-26},
    {0x1.251ce48p+0, 0x1.eca98fcd60aaep-26},
    {0x1.26b456p+0, 0x1.789f37495e99dp-26},
    {0x1.284dfep+0, 0x1.f5638096cf15dp-28},
    {0x1.29e9dfp+0, 0x1.47f7b84b09745p-26},
    {0x1.2b87fdp+0, 0x1.b5b31ffbbd48dp-29},
    {0x1.2d285ap+0, 0x1.b900c2d002475p-26},
    {0x1.2ecafa8p+0, 0x1.3e2f5611ca0f4p-28},
    {0x1.306fe08p+0, 0x1.18db8a96f46adp-27},
    {0x1.32170f8p+0, 0x1.13360c4d4e73cp-26},
    {0x1.33c08bp+0, 0x1.320b7fa64e431p-27},
    {0x1.356c558p+0, 0x1.e4a7fc325188dp-26},
    {0x1.371a73p+0, 0x1.ceaa72a9c5154p-26},
    {0x1.38cae68p+0, 0x1.417619616a72cp-26},
    {0x1.3a7db3p+0, 0x1.3967fdba86f25p-26},
    {0x1.3c32dcp+0, 0x1.89d47242000f9p-27},
    {0x1.3dea648p+0, 0x1.048d088d6d049p-26},
    {0x1.3fa45p+0, 0x1.2b2006e82fdcp-26},
    {0x1.4160a2p+0, 0x1.f72e29f84325cp-28},
    {0x1.431f5d8p+0, 0x1.50a896dc70444p-28},
    {0x1.44e086p+0, 0x1.8624b40c4dbdp-30},
    {0x1.46a41e8p+0, 0x1.474015dc944bdp-26},
    {0x1.486a2bp+0, 0x1.704f3404f068fp-26},
    {0x1.4a32afp+0, 0x1.afa7bcce5b17ap-29},
    {0x1.4bfdadp+0, 0x1.4d8a89c750e5fp-26},
    {0x1.4dcb298p+0, 0x1.fddd0d63b36efp-28},
    {0x1.4f9b27p+0, 0x1.a74b29ab4cf63p-26},
    {0x1.516daap+0, 0x1.67b320e0897a9p-27},
    {0x1.5342b5p+0, 0x1.a753e077c2a0fp-26},
    {0x1.551a4c8p+0, 0x1.2ec9076297631p-27},
    {0x1.56f473p+0, 0x1.ad49f699bb2cp-26},
    {0x1.58d12dp+0, 0x1.25f1ff494af0bp-26},
    {0x1.5ab07d8p+0, 0x1.52150a56324cp-26},
    {0x1.5c92688p+0, 0x1.2ca35b80e258ep-27},
    {0x1.5e76f1p+0, 0x1.6b48521ba6f93p-26},
    {0x1.605e1b8p+0, 0x1.76dc08b076f59p-28},
    {0x1.6247ebp+0, 0x1.d2ac258f87d03p-31},
    {0x1.643463p+0, 0x1.3330c7f1dbe1cp-26},
    {0x1.662388p+0, 0x1.2a91124893ecfp-27},
    {0x1.68155dp+0, 0x1.132a5cc20715dp-26},
    {0x1.6a09e6p+0, 0x1.9fcef32422cbfp-26},
    {0x1.6c0127p+0, 0x1.42f6afbb5daa6p-26},
    {0x1.6dfb238p+0, 0x1.19468bbc8838bp-26},
    {0x1.6ff7df8p+0, 0x1.519483cf87e1bp-28},
    {0x1.71f75e8p+0, 0x1.d8bee7ba46e1ep-29},
    {0x1.73f9a48p+0, 0x1.4b02e77ab934ap-29},
    {0x1.75feb5p+0, 0x1.9099f22fdba6bp-26},
    {0x1.7806948p+0, 0x1.f7974fd866b81p-26},
    {0x1.7a1147p+0, 0x1.f580c36bea881p-27},
    {0x1.7c1edp+0, 0x1.30c1327c49334p-28},
    {0x1.7e2f33p+0, 0x1.b3d398841740bp-26},
    {0x1.804275p+0, 0x1.0f86846d8379ap-26},
    {0x1.8258998p+0, 0x1.4cce128acf88bp-28},
    {0x1.8471a4p+0, 0x1.88f1eb3394bdbp-26},
    {0x1.868d998p+0, 0x1.a2497640720edp-27},
    {0x1.88ac7d8p+0, 0x1.8a669966530bdp-28},
    {0x1.8ace54p+0, 0x1.15506dadd3e2bp-27},
    {0x1.8cf321p+0, 0x1.ad5122fbcaa87p-26},
    {0x1.8f1ae98p+0, 0x1.1577362b98274p-28},
    {0x1.9145b08p+0, 0x1.c8ffe2c4530dap-27},
    {0x1.93737bp+0, 0x1.9b8bc9e8a0388p-29},
    {0x1.95a44c8p+0, 0x1.e4290774da41bp-27},
    {0x1.97d8298p+0, 0x1.f79393e2e7a48p-26},
    {0x1.9a0f17p+0, 0x1.940f737462137p-29},
    {0x1.9c4918p+0, 0x1.51f8480e3e236p-27},
    {0x1.9e86318p+0, 0x1.e323231824ca8p-28},
    {0x1.a0c6678p+0, 0x1.aef2b2594d6d4p-27},
    {0x1.a309be8p+0, 0x1.128b4cd6305c8p-26},
    {0x1.a5503bp+0, 0x1.1f12ae45a1225p-27},
    {0x1.a799e1p+0, 0x1.9859ac3796fd9p-27},
    {0x1.a9e6b5p+0, 0x1.5e7f6fd0fac91p-26},
    {0x1.ac36bb8p+0, 0x1.f4fcde7036e5ap-26},
    {0x1.ae89f98p+0, 0x1.5ad3ad5e8734dp-28},
    {0x1.b0e0728p+0, 0x1.8db66590842adp-28},
    {0x1.b33a2b8p+0, 0x1.3c57ebdaff43ap-30},
    {0x1.b597288p+0, 0x1.79564e638e204p-26},
    {0x1.b7f76fp+0, 0x1.7daf237553d84p-27},
    {0x1.ba5b03p+0, 0x1.420c930819679p-29},
    {0x1.bcc1e9p+0, 0x1.2f074891ee83dp-30},
    {0x1.bf2c258p+0, 0x1.eb8f0442046b8p-27},
    {0x1.c199bd8p+0, 0x1.6154a7088832cp-26},
    {0x1.c40ab58p+0, 0x1.fff41e9b4537ep-26},
    {0x1.c67f128p+0, 0x1.95f452d2884ep-26},
    {0x1.c8f6d9p+0, 0x1.01b9ed446b2f1p-26},
    {0x1.cb720d8p+0, 0x1.3be41a4540f2fp-26},
    {0x1.cdf0b5p+0, 0x1.5770fe7113e25p-26},
    {0x1.d072d48p+0, 0x1.03c4bdc687918p-27},
    {0x1.d2f8708p+0, 0x1.b13e315bc2473p-33},
    {0x1.d5818d8p+0, 0x1.3ee921c976817p-26},
    {0x1.d80e31p+0, 0x1.b260e5eee13e7p-26},
    {0x1.da9e6p+0, 0x1.ed9942b84600dp-27},
    {0x1.dd321fp+0, 0x1.80da3025b4aefp-27},
    {0x1.dfc973p+0, 0x1.bdcdaf5cb4656p-27},
    {0x1.e26461p+0, 0x1.3d684a2849d88p-26},
    {0x1.e502eep+0, 0x1.e2cffd89cf44cp-26},
    {0x1.e7a51f8p+0, 0x1.e3a641a5aa459p-27},
    {0x1.ea4afap+0, 0x1.52486cc2c7b9dp-27},
    {0x1.ecf4828p+0, 0x1.6399fc236c0c5p-26},
    {0x1.efa1be8p+0, 0x1.985689ddc7f48p-26},
    {0x1.f252b3p+0, 0x1.daeea5d3a1a5cp-26},
    {0x1.f507658p+0, 0x1.b722a033a7c26p-27},
    {0x1.f7bfda8p+0, 0x1.672f84e244ed3p-26},
    {0x1.fa7c18p+0, 0x1.9e90d82e90a7ep-28},
    {0x1.fd3c228p+0, 0x1.c7b8f884badd2p-27},
};

/* ln(2) / 128, split so that the head's multiples are exact. */
static const double STEP_HEAD = 0x1.62e42fef8p-8, STEP_TAIL = 0x1.1cf79abc9e3b4p-43;
static const struct pair LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56},
                         LN_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

struct reduced {
  long k;
  struct pair power, r;
};

ALWAYS_INLINE struct reduced reduce(double x) {
  double shifted = x * (128 / M_LN2) + ROUNDER, n = shifted - ROUNDER;
  long whole = (int)bits_of(shifted);
  return (struct reduced){whole >> 7, powers[whole & 127], {x - n * STEP_HEAD, n * -STEP_TAIL}};
}

/* (e^r - 1 - r) / r^2, to the term of r^5. */
ALWAYS_INLINE double curvature(double r) {
  return (1. / 2 + r * (1. / 6)) + r * r * (1. / 24 + r * (1. / 120));
}

/* 2^k (head + tail), where that may be out of the normal range. */
static NOINLINE double scale_carefully(double head, double tail, long k) {
  if (k > 0) {
    double result = (head + tail) * power_of_two(k - 100) * 0x1p100;
    return __builtin_isinf(result) ? errno = ERANGE, result : result;
  }
  // Scaled so that 1 is the least normal number, adding 1 rounds to a subnormal's precision.
  head *= power_of_two(k + 1022), tail *= power_of_two(k + 1022);
  if (head + tail >= 1) return (head + tail) * 0x1p-1022;
  struct pair sum = exact_sum(1, head);
  double result = (sum.hi + (sum.lo + tail) - 1) * 0x1p-1022;
  int saved = errno;
  __math_underflow(1);
  if (result != 0) errno = saved;
  return magnitude(result);
}

ALWAYS_INLINE double exponential(double x, double x_tail, bool has_tail) {
  bool extreme = magnitude_bits(x) >= POWER_BITS(9);
  if (unlikely(extreme) && magnitude_bits(x) >= bits_of(760)) {
    if (!__builtin_isfinite(x)) return x == -INFINITY ? 0 : x + x;
    return x > 0 ? __math_overflow(1) : __math_underflow(1);
  }
  struct reduced y = reduce(x);
  double r = y.r.hi + (has_tail ? y.r.lo + x_tail : y.r.lo);
  double tail = y.power.lo + rounded(y.power) * (r + r * r * curvature(r));
  return unlikely(extreme) ? scale_carefully(y.power.hi, tail, y.k)
                           : (y.power.hi + tail) * power_of_two(y.k);
}

double exp(double x) { return exponential(x, 0, false); }
double __exp_of_pair(struct pair x) { return exponential(x.hi, x.lo, true); }

ALWAYS_INLINE double power_of_base(double x, struct pair log_of_base) {
  return magnitude_bits(x) >= POWER_BITS(11) ? exp(x)
                                             : __exp_of_pair(pair_product(single(x), log_of_base));
}
double exp2(double x) {
  return x >= -1022 && x < 1024 && x == (int)x ? power_of_two((int)x) : power_of_base(x, LN_2);
}
double exp10(double x) { return power_of_base(x, LN_10); }

struct pair __exp_as_pair(double x) {
  struct reduced y = reduce(x);
  double r = rounded(y.r), r_head = leading_half(r), square = r * r, scale = power_of_two(y.k);
  struct pair sum = ordered_sum(y.power.hi, y.power.hi * r_head);
  double rest = y.r.hi - r_head + y.r.lo + square * (curvature(r) + square * square * (1. / 720));
  return (struct pair){sum.hi * scale,
                       (sum.lo + y.power.lo * (1 + r_head) + rounded(y.power) * rest) * scale};
}

double expm1(double x) {
  u64 size = magnitude_bits(x);
  if (size < POWER_BITS(-54)) return x;
  if (size < POWER_BITS(-9)) return x + x * x * (curvature(x) + x * x * x * x * (1. / 720));
  if (size >= POWER_BITS(6)) return signbit(x) && x == x ? 0x1p-100 * (x != -INFINITY) - 1 : exp(x);
  return rounded(pair_plus(__exp_as_pair(x), single(-1)));
}

/* e^|x| / 2, which is both sinh and cosh once |x| is large. */
static double half_exponential(double x) {
  return magnitude_bits(x) >= POWER_BITS(10)
             ? exp(magnitude(x))
             : __exp_of_pair(pair_plus(single(magnitude(x)), negated(LN_2)));
}

/* (e^x + sign e^-x) / 2, for x from 0 to 32. */
static double combine(double x, double sign) {
  struct pair growing = __exp_as_pair(x);
  return 0.5 * rounded(pair_plus(growing, pair_quotient(single(sign), growing)));
}

double cosh(double x) {
  return magnitude_bits(x) >= POWER_BITS(5) ? half_exponential(x) : combine(magnitude(x), 1);
}

double sinh(double x) {
  u64 size = magnitude_bits(x);
  if (size < POWER_BITS(-27)) return x;
  if (size < POWER_BITS(-6))
    return x + x * x * x * (1. / 6 + x * x * (1. / 120 + x * x * (1. / 5040)));
  return with_sign_of(size >= POWER_BITS(5) ? half_exponential(x) : combine(magnitude(x), -1), x);
}

double tanh(double x) {
  u64 size = magnitude_bits(x);
  if (size < POWER_BITS(-27)) return x;
  if (size < POWER_BITS(-7))
    return x - x * x * x * (1. / 3 - x * x * (2. / 15 - x * x * (17. / 315)));
  if (size >= POWER_BITS(5)) return x != x ? x + x : with_sign_of(1, x);
  struct pair growing = __exp_as_pair(2 * magnitude(x));
  return with_sign_of(
      rounded(pair_quotient(pair_plus(growing, single(-1)), pair_plus(growing, single(1)))), x);
}

float expf(float x) { return narrow(exponential(x, 0, false)); }
float exp2f(float x) { return narrow(exponential(x * M_LN2, 0, false)); }
float exp10f(float x) { return narrow(exp(x * M_LN10)); }
float expm1f(float x) { return narrow(expm1(x)); }
float coshf(float x) { return narrow(cosh(x)); }
float sinhf(float x) { return narrow(sinh(x)); }
float tanhf(float x) { return tanh(x); }
