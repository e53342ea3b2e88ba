/* Reads evaluate.c's lines and measures each result against MPFR, in units of the last place.
 *
 * Prints the worst error of each function, and fails if one is past its limit. Where a function has
 * zeros that cost it relative accuracy (lgamma below zero, the Bessel functions while they
 * oscillate), the unit is at least that of a typical value nearby. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <mpfr.h>

static mpfr_t x, y, z, result, exact;

static int log_gamma(mpfr_ptr to, mpfr_srcptr a, mpfr_rnd_t mode) {
  return mpfr_lgamma(to, &(int){0}, a, mode);
}
static int scale(mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr n, mpfr_rnd_t mode) {
  return mpfr_mul_2si(to, a, mpfr_get_si(n, mode), mode);
}
static int first_kind(mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr n, mpfr_rnd_t mode) {
  return mpfr_jn(to, mpfr_get_si(n, mode), a, mode);
}
static int second_kind(mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr n, mpfr_rnd_t mode) {
  return mpfr_yn(to, mpfr_get_si(n, mode), a, mode);
}
static int fused(mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
  return mpfr_fma(to, a, b, z, mode);
}

/* What is asked of float and double, and of long double. */
#define ROUNDED 0.5, 0.5
#define CLOSE 1, 6
#define LOOSE 1, 16

static struct function {
  const char *name;
  double limit, long_limit;
  int (*of_one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
      (*of_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
  double worst[3];
} functions[] = {
#define ONE(name, limits) {#name, limits, mpfr_##name}
    ONE(exp, CLOSE),
    ONE(exp2, CLOSE),
    ONE(exp10, CLOSE),
    ONE(expm1, CLOSE),
    ONE(log, CLOSE),
    ONE(log2, CLOSE),
    ONE(log10, CLOSE),
    ONE(log1p, CLOSE),
    ONE(sin, CLOSE),
    ONE(cos, CLOSE),
    ONE(tan, CLOSE),
    ONE(asin, CLOSE),
    ONE(acos, CLOSE),
    ONE(atan, CLOSE),
    ONE(sinh, CLOSE),
    ONE(cosh, CLOSE),
    ONE(tanh, CLOSE),
    ONE(asinh, CLOSE),
    ONE(acosh, CLOSE),
    ONE(atanh, CLOSE),
    ONE(cbrt, CLOSE),
    ONE(j0, LOOSE),
    ONE(j1, LOOSE),
    ONE(y0, LOOSE),
    ONE(y1, LOOSE),
    ONE(sqrt, ROUNDED),
    {"erf", 1, 8, mpfr_erf},
    {"erfc", 1, 32, mpfr_erfc},
    {"tgamma", LOOSE, mpfr_gamma},
    {"lgamma", LOOSE, log_gamma},
    {"floor", ROUNDED, mpfr_rint_floor},
    {"ceil", ROUNDED, mpfr_rint_ceil},
    {"trunc", ROUNDED, mpfr_rint_trunc},
    {"round", ROUNDED, mpfr_rint_round},
    {"rint", ROUNDED, mpfr_rint_roundeven},
    {"nearbyint", ROUNDED, mpfr_rint_roundeven},
    {"roundeven", ROUNDED, mpfr_rint_roundeven},
    {"pow", 1, 8, NULL, mpfr_pow},
    {"atan2", CLOSE, NULL, mpfr_atan2},
    {"hypot", CLOSE, NULL, mpfr_hypot},
    {"fmod", ROUNDED, NULL, mpfr_fmod},
    {"remainder", ROUNDED, NULL, mpfr_remainder},
    {"fdim", ROUNDED, NULL, mpfr_dim},
    {"fmax", ROUNDED, NULL, mpfr_max},
    {"fmin", ROUNDED, NULL, mpfr_min},
    {"fma", ROUNDED, NULL, fused},
    {"ldexp", ROUNDED, NULL, scale},
    {"jn", LOOSE, NULL, first_kind},
    {"yn", LOOSE, NULL, second_kind},
    {NULL}};

static long typical_exponent(const char *name) {
  double argument = mpfr_get_d(x, MPFR_RNDN),
         order = name[1] == 'n' ? fabs(mpfr_get_d(y, MPFR_RNDN)) : name[1] - '0';
  if (!strcmp(name, "lgamma") && argument < 0) return 3;
  return strchr("jy", *name) && fabs(argument) > order + 0.5 ? -ilogb(argument) / 2 - 1 : -99999;
}

static double error_of(const char *name, int precision) {
  if (mpfr_nan_p(exact) || mpfr_nan_p(result))
    return mpfr_nan_p(exact) && mpfr_nan_p(result) ? 0 : INFINITY;
  int range = precision == 24 ? 128 : precision == 53 ? 1024 : 16384;
  if (mpfr_signbit(exact) != mpfr_signbit(result) && !strchr("jy", *name)) return INFINITY;
  // An infinity counts as the first number out of range.
  for (mpfr_ptr *each = (mpfr_ptr[]){exact, result, NULL}; *each; each++)
    if (mpfr_inf_p(*each) || (mpfr_regular_p(*each) && mpfr_get_exp(*each) > range))
      mpfr_set_si_2exp(*each, mpfr_sgn(*each), range, MPFR_RNDN);
  long exponent = fmax(fmax(mpfr_zero_p(exact) ? -range : mpfr_get_exp(exact), 3 - range),
                       typical_exponent(name));
  mpfr_sub(exact, exact, result, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, precision - exponent, MPFR_RNDN);
  return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

int main(void) {
  char line[512], name[16], texts[4][64];
  int precision, failures = 0, count = 0;
  mpfr_inits2(140, x, y, z, result, exact, NULL);
  while (fgets(line, sizeof line, stdin)) {
    if (sscanf(line, "%15s %d %63s %63s %63s %63s", name, &precision, texts[0], texts[1], texts[2],
               texts[3]) != 6)
      continue;
    count++;
    for (int i = 0; i < 4; i++)
      mpfr_set_str((mpfr_ptr[]){x, y, z, result}[i], texts[i], 0, MPFR_RNDN);
    struct function *f = functions;
    while (strcmp(f->name, name)) f++;
    f->of_one ? f->of_one(exact, x, MPFR_RNDN) : f->of_two(exact, x, y, MPFR_RNDN);
    int type = (precision > 24) + (precision > 53);
    double error = error_of(name, precision);
    if (error > f->worst[type] && error > (type < 2 ? f->limit : f->long_limit))
      failures++, fprintf(stderr, "%g ULP: %s", error, line);
    f->worst[type] = fmax(f->worst[type], error);
  }
  puts("| function | float | double | long double |");
  for (struct function *f = functions; f->name; f++)
    printf("| %s | %.2f | %.2f | %.2f |\n", f->name, f->worst[0], f->worst[1], f->worst[2]);
  return failures || !count;
}
