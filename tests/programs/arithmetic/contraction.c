// flags: -ffp-contract=fast
// A fused sum is either exact or, without optimisation or such an instruction, that of the rounded
// product.
#include "check.h"

#define APART __attribute__((noinline))

APART static double sum(double a, double b, double c) { return c + a * b; }
APART static double product_minus(double a, double b, double c) { return a * b - c; }
APART static float minus_product(float a, float b, float c) { return c - a * b; }

int main(void) {
  CHECK(sum(2, 3, 4) == 10 && product_minus(2, 3, 4) == 2 && minus_product(2, 3, 4) == -2);
  double lost = product_minus(1 + 0x1p-30, 1 - 0x1p-30, 1);
#if defined __OPTIMIZE__ && !defined __x86_64__ && !defined __dotnet__
  CHECK(lost == -0x1p-60);
#else
  CHECK(lost == 0);
#endif
}
