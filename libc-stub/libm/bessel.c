/* Bessel functions of integer order, computed in long double. Near their zeros the error is small
 * in absolute terms only.
 *
 * Above 25, orders 0 and 1 come from Hankel's expansion. Below, Miller's backward recurrence gives
 * J of every order, and Neumann's series in those gives Y. */
#include "long-double.h"

/* J and Y of orders 0 and 1. */
struct low_orders {
  real j[2], y[2];
};

static struct low_orders by_hankel(real x) {
  struct low_orders result;
  real s, c, scale = sqrtl(1 / (M_PIl * x));
  sincosl(x, &s, &c);
  for (int order = 0; order < 2; order++) {
    real sums[2] = {1, 0}, term = 1;
    for (int k = 1; k < 48 && fabsl(term) > 0x1p-66L; k++)
      sums[k % 2] += term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / ((k % 2 ? 8 : -8) * k * x);
    // The cosine and sine of x - (2 order + 1) pi / 4, times the root of 2.
    real cosine = order ? s - c : s + c, sine = order ? -s - c : s - c;
    result.j[order] = scale * (sums[0] * cosine - sums[1] * sine);
    result.y[order] = scale * (sums[0] * sine + sums[1] * cosine);
  }
  return result;
}

/* Returns J of the given order, and fills in `low` if it is not null. */
static real by_miller(long order, real x, struct low_orders *low) {
  real above = 0, current = 1, wanted = 0, norm = 0, even_sum = 0, odd_sum = 0;
  double highest = order > x ? order : x;
  for (long k = highest + 12 * cbrt(highest) + 12; k; k--) {
    if (k == order) wanted = current;
    real signed_current = k & 2 ? -current : current;
    if (k % 2 == 0)
      norm += 2 * current, even_sum += signed_current / k;
    else if (k > 1)
      odd_sum += signed_current * k / (k * k - 1);
    real below = 2 * k / x * current - above;
    above = current, current = below;
    if (fabsl(current) > 0x1p8000L)
      above *= 0x1p-8000L, current *= 0x1p-8000L, wanted *= 0x1p-8000L, norm *= 0x1p-8000L,
          even_sum *= 0x1p-8000L, odd_sum *= 0x1p-8000L;
  }
  norm += current;
  if (low) {
    real shifted_log = logl(x / 2) + 5.77215664901532860606512090082402431e-1L,
         scale = M_2_PIl / norm;
    *low = (struct low_orders){{current / norm, above / norm},
                               {scale * (shifted_log * current - 4 * even_sum),
                                scale * ((shifted_log - 1) * above - current / x - 4 * odd_sum)}};
  }
  return (order ? wanted : current) / norm;
}

/* The recurrence upward from orders 0 and 1, which is stable for Y, and for J while order < x. */
static real recur(const real low[2], long order, real x) {
  real below = low[0], current = order ? low[1] : below;
  for (long k = 1; k < order && fabsl(current) < 0x1p2000L; k++) {
    real above = 2 * k / x * current - below;
    below = current, current = above;
  }
  return current;
}

double jn(int n, double x) {
  if (x != x) return x + x;
  long order = n < 0 ? -(long)n : n;
  real a = magnitude(x), value;
  if (a == 0 || isinf(a))
    value = a == 0 && !order;
  else if (a > 25 && order < a)
    value = recur(by_hankel(a).j, order, a);
  else
    value = order > 2 * a + 2500 ? 0 : by_miller(order, a, NULL);
  return order % 2 && (n < 0) != !!signbit(x) ? -value : value;
}

double yn(int n, double x) {
  if (!isgreaterequal(x, 0)) return outside_domain(x);
  int sign = n < 0 && n % 2 ? -1 : 1;
  if (x == 0 || isinf(x)) return x == 0 ? __math_pole(-sign) : 0;
  struct low_orders low;
  if (x > 25)
    low = by_hankel(x);
  else
    by_miller(0, x, &low);
  double value = sign * recur(low.y, n < 0 ? -(long)n : n, x);
  return isinf(value) ? __math_overflow(value) : value;
}

double j0(double x) { return jn(0, x); }
double j1(double x) { return jn(1, x); }
double y0(double x) { return yn(0, x); }
double y1(double x) { return yn(1, x); }
float jnf(int n, float x) { return jn(n, x); }
float ynf(int n, float x) { return narrow(yn(n, x)); }
float j0f(float x) { return jnf(0, x); }
float j1f(float x) { return jnf(1, x); }
float y0f(float x) { return ynf(0, x); }
float y1f(float x) { return ynf(1, x); }
