/* Logarithms, powers and inverse hyperbolic functions.
 *
 * With x = 2^k z, z from 11/16 to 11/8, and c a short number near 1 / z, ln x is k ln 2 - ln c +
 * ln(1 + r), where r = c z - 1 is exact and |r| < 2^-7. */
#include "libm.h"

/* The leading seven bits in which z exceeds 11/16 select an interval. `c` is the inverse of its
 * middle, rounded to 8 bits; or 1 for the two intervals beside 1. `log` is -ln c, split like LN_2.
 */
static const struct interval {
  double c;
  struct pair log;
} intervals[128] = {
    {0x1.74p+0, {-0x1.7eaf83b82bp-2, 0x1.e4da62d0c25adp-49}},
    {0x1.72p+0, {-0x1.792a55fdd4p-2, -0x1.e89f057691feap-44}},
    {0x1.7p+0, {-0x1.739d7f6bbdp-2, -0x1.a7389314feb5p-52}},
    {0x1.6ep+0, {-0x1.6e08eaa2bap-2, -0x1.e38c139318d71p-46}},
    {0x1.6cp+0, {-0x1.686c81e9b1p-2, -0x1.2bb110af84054p-44}},
    {0x1.6ap+0, {-0x1.62c82f2b9cp-2, -0x1.e54bdbd7c8a98p-44}},
    {0x1.68p+0, {-0x1.5d1bdbf581p-2, 0x1.8d6bdc9c7c238p-44}},
    {0x1.66p+0, {-0x1.5767717456p-2, 0x1.64ead9524d7cap-44}},
    {0x1.64p+0, {-0x1.51aad872ep-2, 0x1.f4bd8db0a7cc1p-44}},
    {0x1.62p+0, {-0x1.4be5f95778p-2, 0x1.d7c92cd9ad824p-44}},
    {0x1.6p+0, {-0x1.4618bc21c6p-2, 0x1.3d82f484c84ccp-46}},
    {0x1.5ep+0, {-0x1.404308686ap-2, -0x1.f8ef43049f7d3p-44}},
    {0x1.5cp+0, {-0x1.3a64c55694p-2, -0x1.7a71cbcd735dp-44}},
    {0x1.5ap+0, {-0x1.347dd9a988p-2, 0x1.5594dd4c58092p-45}},
    {0x1.58p+0, {-0x1.2e8e2bae12p-2, 0x1.67b1e99b72bd8p-45}},
    {0x1.56p+0, {-0x1.2895a13de8p-2, -0x1.a8d7ad24c13fp-44}},
    {0x1.54p+0, {-0x1.22941fbcf8p-2, 0x1.a6976f5eb0963p-44}},
    {0x1.52p+0, {-0x1.1c898c169ap-2, 0x1.81410e5c62affp-44}},
    {0x1.5p+0, {-0x1.1675cababap-2, -0x1.8380e731f55c4p-44}},
    {0x1.5p+0, {-0x1.1675cababap-2, -0x1.8380e731f55c4p-44}},
    {0x1.4ep+0, {-0x1.1058bf9ae5p-2, 0x1.4ab9d817d52cdp-44}},
    {0x1.4cp+0, {-0x1.0a324e2739p-2, -0x1.c6bee7ef4030ep-47}},
    {0x1.4ap+0, {-0x1.0402594b4dp-2, -0x1.036b89ef42d7fp-48}},
    {0x1.48p+0, {-0x1.fb9186d5e4p-3, 0x1.d572aab993c87p-47}},
    {0x1.46p+0, {-0x1.ef0adcbdc6p-3, 0x1.b26b79c86af24p-45}},
    {0x1.46p+0, {-0x1.ef0adcbdc6p-3, 0x1.b26b79c86af24p-45}},
    {0x1.44p+0, {-0x1.e27076e2bp-3, 0x1.a342c2af0003cp-44}},
    {0x1.42p+0, {-0x1.d5c216b4fcp-3, 0x1.1ba91bbca681bp-45}},
    {0x1.4p+0, {-0x1.c8ff7c79aap-3, 0x1.7794f689f8434p-45}},
    {0x1.3ep+0, {-0x1.bc286742d8p-3, -0x1.9ac53f39d121cp-44}},
    {0x1.3ep+0, {-0x1.bc286742d8p-3, -0x1.9ac53f39d121cp-44}},
    {0x1.3cp+0, {-0x1.af3c94e80cp-3, 0x1.a4e633fcd9066p-52}},
    {0x1.3ap+0, {-0x1.a23bc1fe2cp-3, 0x1.539cd91dc9f0bp-44}},
    {0x1.38p+0, {-0x1.9525a9cf46p-3, 0x1.297137d9f158fp-44}},
    {0x1.38p+0, {-0x1.9525a9cf46p-3, 0x1.297137d9f158fp-44}},
    {0x1.36p+0, {-0x1.87fa06520cp-3, -0x1.22120401202fcp-44}},
    {0x1.34p+0, {-0x1.7ab890210ep-3, 0x1.bdb9072534a58p-45}},
    {0x1.32p+0, {-0x1.6d60fe719ep-3, 0x1.bc6e557134767p-44}},
    {0x1.32p+0, {-0x1.6d60fe719ep-3, 0x1.bc6e557134767p-44}},
    {0x1.3p+0, {-0x1.5ff3070a7ap-3, 0x1.8586f183bebf2p-44}},
    {0x1.2ep+0, {-0x1.526e5e3a1cp-3, 0x1.790ba37fc5238p-44}},
    {0x1.2ep+0, {-0x1.526e5e3a1cp-3, 0x1.790ba37fc5238p-44}},
    {0x1.2cp+0, {-0x1.44d2b6ccb8p-3, 0x1.70cc16135783cp-46}},
    {0x1.2ap+0, {-0x1.371fc201e8p-3, -0x1.ee8779b2d8abcp-44}},
    {0x1.2ap+0, {-0x1.371fc201e8p-3, -0x1.ee8779b2d8abcp-44}},
    {0x1.28p+0, {-0x1.29552f82p-3, 0x1.5b967f4471dfcp-44}},
    {0x1.26p+0, {-0x1.1b72ad52f6p-3, -0x1.e80a41811a396p-45}},
    {0x1.26p+0, {-0x1.1b72ad52f6p-3, -0x1.e80a41811a396p-45}},
    {0x1.24p+0, {-0x1.0d77e7cd08p-3, -0x1.cb2cd2ee2f482p-44}},
    {0x1.22p+0, {-0x1.fec9131dcp-4, 0x1.54555d1ae6607p-44}},
    {0x1.22p+0, {-0x1.fec9131dcp-4, 0x1.54555d1ae6607p-44}},
    {0x1.2p+0, {-0x1.e27076e2bp-4, 0x1.a342c2af0003cp-45}},
    {0x1.1ep+0, {-0x1.c5e548f5bcp-4, -0x1.d0c57585fbe06p-46}},
    {0x1.1ep+0, {-0x1.c5e548f5bcp-4, -0x1.d0c57585fbe06p-46}},
    {0x1.1cp+0, {-0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44}},
    {0x1.1cp+0, {-0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44}},
    {0x1.1ap+0, {-0x1.8c345d6318p-4, -0x1.b20f5acb42a66p-44}},
    {0x1.18p+0, {-0x1.6f0d28ae58p-4, 0x1.4b4641b664613p-44}},
    {0x1.18p+0, {-0x1.6f0d28ae58p-4, 0x1.4b4641b664613p-44}},
    {0x1.16p+0, {-0x1.51b073f06p-4, -0x1.83f69278e686ap-44}},
    {0x1.16p+0, {-0x1.51b073f06p-4, -0x1.83f69278e686ap-44}},
    {0x1.14p+0, {-0x1.341d7961bcp-4, -0x1.1d0929983761p-44}},
    {0x1.12p+0, {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46}},
    {0x1.12p+0, {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46}},
    {0x1.1p+0, {-0x1.f0a30c0118p-5, 0x1.d599e83368e91p-45}},
    {0x1.1p+0, {-0x1.f0a30c0118p-5, 0x1.d599e83368e91p-45}},
    {0x1.0ep+0, {-0x1.b42dd71198p-5, 0x1.c827ae5d6704cp-46}},
    {0x1.0ep+0, {-0x1.b42dd71198p-5, 0x1.c827ae5d6704cp-46}},
    {0x1.0cp+0, {-0x1.77458f633p-5, 0x1.181dce586af09p-44}},
    {0x1.0ap+0, {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9015p-44}},
    {0x1.0ap+0, {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9015p-44}},
    {0x1.08p+0, {-0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45}},
    {0x1.08p+0, {-0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45}},
    {0x1.06p+0, {-0x1.7b91b07d6p-6, 0x1.3b955b602ace4p-44}},
    {0x1.06p+0, {-0x1.7b91b07d6p-6, 0x1.3b955b602ace4p-44}},
    {0x1.04p+0, {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50}},
    {0x1.04p+0, {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50}},
    {0x1.02p+0, {-0x1.fe02a6b1p-8, -0x1.9e23f0dda40e4p-46}},
    {0x1.02p+0, {-0x1.fe02a6b1p-8, -0x1.9e23f0dda40e4p-46}},
    {0x1p+0, {0, 0}},
    {0x1p+0, {0, 0}},
    {0x1.fap-1, {0x1.82448a388p-7, 0x1.4554412c584ep-44}},
    {0x1.f6p-1, {0x1.432a92598p-6, 0x1.98139928637fep-47}},
    {0x1.f2p-1, {0x1.c63d2ec15p-6, -0x1.5439ce030a687p-44}},
    {0x1.eep-1, {0x1.252f32f8dp-5, 0x1.83e9ae021b67bp-45}},
    {0x1.eap-1, {0x1.67c94f2d48p-5, 0x1.dac20827cca0cp-44}},
    {0x1.e8p-1, {0x1.894aa149f8p-5, 0x1.9a19a8be97661p-44}},
    {0x1.e4p-1, {0x1.ccb73cddd8p-5, 0x1.965c36e09f5fep-44}},
    {0x1.ep-1, {0x1.08598b59e4p-4, -0x1.7e5dd7009902cp-46}},
    {0x1.dcp-1, {0x1.2aa04a447p-4, 0x1.7a48ba8b1cb41p-44}},
    {0x1.dap-1, {0x1.3bdf5a7d2p-4, -0x1.19bd0ad125895p-44}},
    {0x1.d6p-1, {0x1.5e95a4d978p-4, 0x1.1cb7ce1d17171p-44}},
    {0x1.d2p-1, {0x1.8197e2f41p-4, -0x1.c0fe460d20041p-44}},
    {0x1.dp-1, {0x1.9335e5d594p-4, 0x1.3115c3abd47dap-45}},
    {0x1.ccp-1, {0x1.b6ac88dad4p-4, 0x1.b1bdff50225c7p-44}},
    {0x1.c8p-1, {0x1.da72763844p-4, 0x1.a89401fa71733p-46}},
    {0x1.c6p-1, {0x1.ec739830ap-4, 0x1.11fcba80cdd1p-44}},
    {0x1.c2p-1, {0x1.08598b59e4p-3, -0x1.7e5dd7009902cp-45}},
    {0x1.cp-1, {0x1.1178e8227ep-3, 0x1.1ef78ce2d07f2p-45}},
    {0x1.bcp-1, {0x1.23d712a49cp-3, 0x1.00d238fd3df5cp-46}},
    {0x1.bap-1, {0x1.2d1610c868p-3, 0x1.39d6ccb81b4a1p-47}},
    {0x1.b6p-1, {0x1.3fb45a5992p-3, 0x1.19713c0cae559p-44}},
    {0x1.b4p-1, {0x1.4913d8333cp-3, -0x1.53e43558124c4p-44}},
    {0x1.bp-1, {0x1.5bf406b544p-3, -0x1.27023eb68981cp-46}},
    {0x1.aep-1, {0x1.6574ebe8c2p-3, -0x1.98c1d34f0f462p-44}},
    {0x1.aap-1, {0x1.7898d85444p-3, 0x1.8e67be3dbaf3fp-44}},
    {0x1.a8p-1, {0x1.823c16551ap-3, 0x1.e0ddb9a631e83p-46}},
    {0x1.a6p-1, {0x1.8beafeb39p-3, -0x1.73d54aae92cd1p-47}},
    {0x1.a2p-1, {0x1.9f6c40708ap-3, -0x1.337d94bcd3f43p-44}},
    {0x1.ap-1, {0x1.a93ed3c8aep-3, -0x1.8724350562169p-45}},
    {0x1.9ep-1, {0x1.b31d8575bcp-3, 0x1.c794e562a63cbp-44}},
    {0x1.9ap-1, {0x1.c6ffbc6fp-3, 0x1.ee138d3a69d43p-44}},
    {0x1.98p-1, {0x1.d1037f2656p-3, -0x1.84a7e75b6f6e4p-47}},
    {0x1.96p-1, {0x1.db13db0d48p-3, 0x1.2806a847527e6p-44}},
    {0x1.94p-1, {0x1.e530effe72p-3, -0x1.fdbdbb13f7c18p-44}},
    {0x1.9p-1, {0x1.f991c6cb3cp-3, -0x1.90d04cd7cc834p-44}},
    {0x1.8ep-1, {0x1.01eae5626cp-2, 0x1.a43dcfade85aep-44}},
    {0x1.8cp-1, {0x1.07138604d6p-2, -0x1.e76324e912b17p-44}},
    {0x1.8ap-1, {0x1.0c42d67616p-2, 0x1.7188b163ceae9p-45}},
    {0x1.88p-1, {0x1.1178e8227ep-2, 0x1.1ef78ce2d07f2p-44}},
    {0x1.84p-1, {0x1.1bf99635a7p-2, -0x1.1ac89575c2125p-44}},
    {0x1.82p-1, {0x1.214456d0ecp-2, -0x1.caf0428b728a3p-44}},
    {0x1.8p-1, {0x1.269621134ep-2, -0x1.1b61f10522625p-44}},
    {0x1.7ep-1, {0x1.2bef07cdc9p-2, 0x1.a9cfa4a5004f4p-45}},
    {0x1.7cp-1, {0x1.314f1e1d36p-2, -0x1.8e27ad3213cb8p-45}},
    {0x1.7ap-1, {0x1.36b6776be1p-2, 0x1.16ecdb0f177c8p-46}},
    {0x1.78p-1, {0x1.3c25277333p-2, 0x1.83b54b606bd5cp-46}},
    {0x1.76p-1, {0x1.419b423d5fp-2, -0x1.ce379226de3ecp-44}},
};

/* The head is a multiple of 2^-42, so that its sums and its multiples by k are exact. */
static const struct pair LN_2 = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
static const struct pair LOG2_E = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56},
                         LOG10_E = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

ALWAYS_INLINE bool is_positive_normal(double x) {
  return bits_of(x) - POWER_BITS(-1022) < INFINITY_BITS - POWER_BITS(-1022);
}
ALWAYS_INLINE bool is_positive_finite(double x) { return bits_of(x) - 1 < INFINITY_BITS - 1; }

/* Returns k ln 2 - ln c. */
ALWAYS_INLINE struct pair reduce(double x, double *r) {
  u64 bits = likely(is_positive_normal(x)) ? bits_of(x) : bits_of(x * 0x1p60) - (60UL << 52);
  long offset = bits - bits_of(11. / 16);
  const struct interval *interval = &intervals[offset >> 45 & 127];
  double k = offset >> 52, z = from_bits(bits - (offset & ~FRACTION_MASK)), head = leading_half(z);
  *r = (head * interval->c - 1) + (z - head) * interval->c;
  return (struct pair){k * LN_2.hi + interval->log.hi, k * LN_2.lo + interval->log.lo};
}

/* (ln(1 + r) - r + r^2 / 2) / r^3, to the term of r^8. */
ALWAYS_INLINE double higher_terms(double r) {
  double square = r * r;
  return (1. / 3 - r * (1. / 4)) +
         square * ((1. / 5 - r * (1. / 6)) + square * (1. / 7 - r * (1. / 8)));
}

/* ln x to about 60 bits. */
ALWAYS_INLINE struct pair logarithm(double x) {
  double r;
  struct pair base = reduce(x, &r), sum = ordered_sum(base.hi, r);
  return (struct pair){sum.hi, sum.lo + base.lo + r * r * (r * higher_terms(r) - 0.5)};
}

ALWAYS_INLINE struct pair precise_logarithm(double x) {
  double r;
  struct pair base = reduce(x, &r), first = ordered_sum(base.hi, r);
  double head = leading_half(r), cube = r * r * r;
  struct pair second = ordered_sum(first.hi, -0.5 * head * head);
  double small = base.lo + first.lo + second.lo - 0.5 * (r - head) * (r + head);
  return (struct pair){second.hi,
                       small + cube * (higher_terms(r) + cube * cube * (1. / 9 - r * (1. / 10)))};
}

struct pair __log_as_pair(double x) { return precise_logarithm(x); }

/* For what is not positive and finite. */
static double special_logarithm(double x) {
  return x == 0 ? __math_pole(-1) : x == INFINITY ? x : outside_domain(x);
}

double log(double x) {
  return likely(is_positive_finite(x)) ? rounded(logarithm(x)) : special_logarithm(x);
}
double log2(double x) {
  return likely(is_positive_finite(x)) ? rounded(pair_product(logarithm(x), LOG2_E))
                                       : special_logarithm(x);
}
double log10(double x) {
  return likely(is_positive_finite(x)) ? rounded(pair_product(logarithm(x), LOG10_E))
                                       : special_logarithm(x);
}

static double log_of_pair(struct pair x) {
  x = ordered_sum(x.hi, x.lo);
  struct pair result = logarithm(x.hi);
  return result.hi + (result.lo + x.lo / x.hi);
}

double log1p(double x) {
  if (magnitude_bits(x) < POWER_BITS(-54)) return x;
  if (magnitude_bits(x) < POWER_BITS(-8)) return x + x * x * (x * higher_terms(x) - 0.5);
  return is_positive_finite(1 + x) ? log_of_pair(exact_sum(1, x)) : special_logarithm(1 + x);
}

/* ln(x + sqrt(x^2 + sign)), for a positive x. */
static double area(double x, double sign) {
  if (magnitude_bits(x) >= POWER_BITS(30))
    return __builtin_isfinite(x) ? rounded(pair_plus(logarithm(x), LN_2)) : x + x;
  struct pair square = sign > 0 ? pair_plus(pair_product(single(x), single(x)), single(1))
                                : pair_product(exact_sum(x, -1), exact_sum(x, 1));
  return log_of_pair(pair_plus(single(x), pair_root(square)));
}

double asinh(double x) {
  if (magnitude_bits(x) < POWER_BITS(-27)) return x;
  if (magnitude_bits(x) < POWER_BITS(-7))
    return x - x * x * x * (1. / 6 - x * x * (3. / 40 - x * x * (15. / 336)));
  return with_sign_of(area(magnitude(x), 1), x);
}

double acosh(double x) {
  return x == 1 ? 0 : __builtin_isless(x, 1) ? __math_invalid() : area(x, -1);
}

double atanh(double x) {
  u64 size = magnitude_bits(x);
  if (size < POWER_BITS(-27)) return x;
  if (size < POWER_BITS(-7)) return x + x * x * x * (1. / 3 + x * x * (1. / 5 + x * x * (1. / 7)));
  if (size >= POWER_BITS(0)) return size == POWER_BITS(0) ? __math_pole(x) : outside_domain(x);
  return with_sign_of(
      0.5 * log_of_pair(pair_quotient(ordered_sum(1, magnitude(x)), ordered_sum(1, -magnitude(x)))),
      x);
}

ALWAYS_INLINE double positive_power(double x, double y) {
  struct pair log = precise_logarithm(x);
  return __exp_of_pair(pair_product(ordered_sum(log.hi, log.lo), single(y)));
}

static NOINLINE double special_power(double x, double y) {
  if (y == 0 || x == 1) return 1;
  if (x != x || y != y) return x + y;
  double base = magnitude(x);
  bool is_huge = magnitude_bits(y) >= POWER_BITS(63), is_integer = is_huge || y == (long)y;
  double sign = signbit(x) && is_integer && !is_huge && (long)y % 2 ? -1 : 1;
  bool grows = (base > 1) == (y > 0);
  if (x == 0 && grows && !__builtin_isinf(y)) return __math_pole(sign);
  if (base == 1 && is_integer) return sign;
  if (x == 0 || __builtin_isinf(x) || __builtin_isinf(y)) return grows ? sign * INFINITY : sign * 0;
  if (x < 0 && !is_integer) return __math_invalid();
  if (is_huge) return grows ? __math_overflow(1) : __math_underflow(1);
  return sign * positive_power(base, y);
}

double pow(double x, double y) {
  return likely(is_positive_normal(x) && magnitude_bits(y) < POWER_BITS(63)) ? positive_power(x, y)
                                                                             : special_power(x, y);
}

/* ln x to about 37 bits. */
ALWAYS_INLINE double rough_logarithm(double x) {
  double r, base = rounded(reduce(x, &r)), square = r * r;
  return base + r + square * ((r * (1. / 3) - 0.5) + square * (r * (1. / 5) - 0.25));
}

float logf(float x) {
  return likely(is_positive_normal(x)) ? rough_logarithm(x) : special_logarithm(x);
}
float log2f(float x) {
  return likely(is_positive_normal(x)) ? rough_logarithm(x) * M_LOG2E : special_logarithm(x);
}
float log10f(float x) {
  return likely(is_positive_normal(x)) ? rough_logarithm(x) * M_LOG10E : special_logarithm(x);
}
float log1pf(float x) { return log1p(x); }
float asinhf(float x) { return asinh(x); }
float acoshf(float x) { return acosh(x); }
float atanhf(float x) { return atanh(x); }

float powf(float x, float y) {
  return narrow(likely(is_positive_normal(x) && magnitude_bits(y) < POWER_BITS(63))
                    ? __exp_of_pair(single(y * rough_logarithm(x)))
                    : special_power(x, y));
}
