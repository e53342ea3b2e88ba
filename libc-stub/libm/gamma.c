/* The gamma function for every type, and the error function of long double.
 *
 * Near 2, ln gamma is its Taylor series; the recurrence gamma(x + 1) = x gamma(x) carries that up
 * to 24, Stirling's series takes over there, and reflection gives the negative side. */
#include "long-double.h"

int __signgam;
ALIAS(signgam, __signgam);

/* ln gamma(2 + t), for |t| <= 1/2. */
static real log_near_two(real t) {
  // 1 - Euler's constant, then (-1)^k (zeta(k) - 1) / k from k = 2.
  static const real series[] = {
      4.22784335098467139393487909917597569e-1L,    3.224670334241132182362075833230125946e-1L,
      -6.735230105319809513324605383714999692e-2L,  2.058080842778454787900092413529197569e-2L,
      -7.385551028673985266273097291406833611e-3L,  2.89051033074152328575298829848675465e-3L,
      -1.192753911703260977113935692828108514e-3L,  5.096695247430424223356548135815581574e-4L,
      -2.23154758453579379761418803601340054e-4L,   9.94575127818085337145958900319017006e-5L,
      -4.492623673813314170020750240635786078e-5L,  2.050721277567069155316650397830591337e-5L,
      -9.439488275268395903987425104415054944e-6L,  4.374866789907487804181793223952410534e-6L,
      -2.039215753801366236781900709670839175e-6L,  9.551412130407419832857179772951264523e-7L,
      -4.492469198764566043294290331193654758e-7L,  2.12071848055546658692313590107762803e-7L,
      -1.00432248239680996087208305005334382e-7L,   4.769810169363980565760193417246729719e-8L,
      -2.27110946089431649103199811606212365e-8L,   1.083865921489695409107491757968158796e-8L,
      -5.183475041970046655121248647057669011e-9L,  2.483674543802478317185008663991717813e-9L,
      -1.192140140586091207442548202774640474e-9L,  5.731367241678862013330194857961011102e-10L,
      -2.759522885124233145178149692816340539e-10L, 1.330476437424448948149715720858008297e-10L,
      -6.422964563838100022082448087644648489e-11L, 3.104424774732227276239215783404066045e-11L,
      -1.502138408075414217093301048780668085e-11L, 7.275974480239079662504549924814046953e-12L,
      -3.527742476575915083615072228655483383e-12L, 1.711991790559617908601084114443031005e-12L,
      -8.315385841420284819798357793954418316e-13L, 4.042200525289440065536008957032894718e-13L,
      -1.966475631096616490411045679010286288e-13L, 9.573630387838555763782200936508614507e-14L,
      -4.664076026428374224576492565974577002e-14L, 2.273736960065972320633279596737271885e-14L,
      -1.109139947083452201658320007192334229e-14L, 5.413659156725363131492432328520693366e-15L,
      -2.643880017860994998486290320990480087e-15L, 1.291895906278996729381177947164561035e-15L,
      -6.315935504198448567677941566539249054e-16L, 3.089316266963392776050936335160769061e-16L,
      -1.511793062810819726144117974458893622e-16L, 7.401486856952320152705144862623631234e-17L,
      -3.625218048120653729537446968163835857e-17L, 1.776356842186163180619218277278277265e-17L,
      -8.707631574791790910191707726015924189e-18L, 4.270088559227003815383307873470488393e-18L,
      -2.094760424794464403246310509285627741e-18L, 1.027984282378792822911803072316561163e-18L,
      -5.046468294792953041057513552461945035e-19L,
  };
  real sum = 0;
  for (int i = BY_PRECISION(31, COUNT(series)); i--;) sum = (sum + series[i]) * t;
  return sum;
}

/* ln gamma(x) - (x - 1/2) ln x + x, for x >= 24. */
static real stirling_rest(real x) {
  // B(2k) / (2k (2k - 1)), where B are Bernoulli's numbers.
  static const real series[] = {
      8.333333333333333333333333333333333333e-2L, -2.777777777777777777777777777777777778e-3L,
      7.936507936507936507936507936507936508e-4L, -5.952380952380952380952380952380952381e-4L,
      8.417508417508417508417508417508417508e-4L, -1.917526917526917526917526917526917527e-3L,
      6.410256410256410256410256410256410256e-3L, -2.955065359477124183006535947712418301e-2L,
      1.796443723688305731649384900158893967e-1L, -1.392432216905901116427432216905901116L,
      1.340286404416839199447895100069013112e+1L, -1.568482846260020173063651324520889738e+2L,
      2.193103333333333333333333333333333333e+3L, -3.610877125372498935717326521924223074e+4L,
      6.914722688513130671083952507756734676e+5L,
  };
  real sum = 0, inverse = 1 / x;
  for (int i = BY_PRECISION(7, COUNT(series)); i--;) sum = sum * inverse * inverse + series[i];
  return 9.189385332046727417803297364056176399e-1L + sum * inverse;
}

/* For x from 1/2 to 24: returns gamma(x) / gamma(2 + *t). */
static real shift_to_two(real x, real *t) {
  if (x < 1.5L) return *t = x - 1, 1 / x;
  real factor = 1;
  while (x > 2.5L) factor *= --x;
  return *t = x - 2, factor;
}

/* For x > -1/2, but not 0: the logarithm of the magnitude. */
static real log_gamma(real x) {
  if (x < 0.5L) return log_near_two(x) - log1pl(x) - logl(fabsl(x));
  if (x >= 24) return (x - 0.5L) * (logl(x) - 1) + (stirling_rest(x) - 0.5L);
  real t, factor = shift_to_two(x, &t);
  return log_near_two(t) + (x < 1.5L ? -log1pl(t) : logl(factor)) + 0;
}

real lgammal_r(real x, int *sign) {
  *sign = x == 0 && signbit(x) ? -1 : 1;
  if (!isfinite(x)) return x * x;
  if (x <= 0 && x == truncl(x)) return __math_pole(1);
  real sine = x < 0 ? __sine_of_half_turns(x) : 1;
  if (sine < 0) *sign = -1;
  real result = x > -0.5L ? log_gamma(x) : logl(M_PIl / fabsl(x * sine)) - log_gamma(-x);
  return isinf(result) ? note_range(result) : result;
}

/* gamma(x) for x >= 1/2, as the product of the result and `*rest`, so that neither overflows. */
static real gamma_in_parts(real x, real *rest) {
  if (x >= 24) {
    *rest = powl(x, x / 2 - 0.25L);
    return *rest * expl(-x) * expl(stirling_rest(x));
  }
  real t;
  *rest = shift_to_two(x, &t);
  return expl(log_near_two(t));
}

real tgammal(real x) {
  if (x != x || x == INFINITY) return x + x;
  if (x == 0) return __math_pole(signbit(x) ? -1 : 1);
  if (x < 0 && x == truncl(x)) return __math_invalid();
  if (fabsl(x) < 0.5L) return note_range(expl(log_near_two(x)) / (1 + x) / x);
  if (fabsl(x) > 1800)
    return x > 0 ? __math_overflow(1) : __math_underflow(__sine_of_half_turns(x));
  real rest, part = gamma_in_parts(fabsl(x), &rest);
  return note_range(x > 0 ? part * rest : -M_PIl / (x * __sine_of_half_turns(x)) / part / rest);
}

static double to_double(real x) {
  double result = x;
  if ((result == 0 || isinf(result)) && result != x) errno = ERANGE;
  return result;
}

double tgamma(double x) { return to_double(tgammal(x)); }
float tgammaf(float x) { return narrow(tgamma(x)); }
double lgamma_r(double x, int *sign) { return to_double(lgammal_r(x, sign)); }
float lgammaf_r(float x, int *sign) { return narrow(to_double(lgammal_r(x, sign))); }
real lgammal(real x) { return lgammal_r(x, &__signgam); }
double lgamma(double x) { return to_double(lgammal(x)); }
float lgammaf(float x) { return narrow(lgamma(x)); }

/* e^(-x^2), with the square split so that its larger part is exact. */
static real gaussian(real x) {
  real head = (float)x;
  return expl(-head * head) * expl((head - x) * (head + x));
}

/* A series of positive terms, for |x| < 1. */
static real small_error_function(real x) {
  real sum = 0;
  for (int n = BY_PRECISION(43, 63); n > 1; n -= 2) sum = (1 + sum) * 2 * x * x / n;
  return (1 + sum) * gaussian(x) * M_2_SQRTPIl * x;
}

/* Laplace's continued fraction, for x >= 1. */
static real large_complement(real x) {
  if (x > 108) return isinf(x) ? 0 : __math_underflow(1);
  real tail = 0;
  for (int n = 20 + BY_PRECISION(320, 950) / (x * x); n; n--) tail = n / (2 * (x + tail));
  return note_range(gaussian(x) * (M_2_SQRTPIl / 2 / (x + tail)));
}

real erfl(real x) {
  if (!isgreaterequal(fabsl(x), 1)) return small_error_function(x);
  return copysignl(fabsl(x) > 10 ? 1 : 1 - large_complement(fabsl(x)), x);
}

real erfcl(real x) { return isgreaterequal(x, 1) ? large_complement(x) : 1 - erfl(x); }
