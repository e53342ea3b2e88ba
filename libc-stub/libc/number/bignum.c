/* Big integers for exact float conversion.
 *
 * There is no long division: dividing by a large power of five is repeated division by one that
 * fits a limb, and the floor of a floor is the floor. Both divisors are constants, so each step
 * multiplies by a reciprocal (Möller and Granlund, "Improved division by invariant integers"). */
#include "number/bignum.h"

#define FOUR_POWERS(p) p, p * 5, p * 25, p * 125
const u64 __powers_of_five[28] = {FOUR_POWERS(1UL),
                                  FOUR_POWERS(625UL),
                                  FOUR_POWERS(390625UL),
                                  FOUR_POWERS(244140625UL),
                                  FOUR_POWERS(152587890625UL),
                                  FOUR_POWERS(95367431640625UL),
                                  FOUR_POWERS(59604644775390625UL)};

#define TWICE_FIVE_TO_27 (2 * 7450580596923828125UL)
#define TEN_TO_19 10000000000000000000UL
#define RECIPROCAL(divisor) ((u64)(~(u128)0 / (divisor)))

void __big_multiply_add(struct bignum *n, u64 factor, u64 addend) {
  for (size_t i = 0, size = n->size; i < size; i++) {
    u128 product = (u128)n->limbs[i] * factor + addend;
    n->limbs[i] = product;
    addend = high(product);
  }
  if (addend) n->limbs[n->size++] = addend;
}

/* Returns the remainder. The divisor's top bit is set. */
static u64 divide(struct bignum *n, u64 divisor, u64 reciprocal) {
  u64 rest = 0;
  for (size_t i = n->size; i--;) {
    u128 estimate = (u128)rest * reciprocal + join(rest, n->limbs[i]);
    u64 digit = high(estimate) + 1;
    rest = n->limbs[i] - digit * divisor;
    u64 too_large = -(u64)(rest > (u64)estimate);
    digit += too_large, rest += too_large & divisor;
    if (unlikely(rest >= divisor)) digit++, rest -= divisor;
    n->limbs[i] = digit;
  }
  if (n->size && !n->limbs[n->size - 1]) n->size--;
  return rest;
}

static void shift_left(struct bignum *n, size_t bits) {
  size_t whole = bits / 64;
  if (bits % 64) __big_multiply_add(n, 1UL << bits % 64, 0);
  if (!whole || !n->size) return;
  for (size_t i = n->size; i--;) n->limbs[i + whole] = n->limbs[i];
  for (size_t i = 0; i < whole; i++) n->limbs[i] = 0;
  n->size += whole;
}

/* Returns whether a set bit was dropped. */
static bool shift_right(struct bignum *n, size_t bits) {
  size_t whole = bits / 64, part = bits % 64;
  if (whole >= n->size) {
    bool any = n->size;
    n->size = 0;
    return any;
  }
  u64 dropped = n->limbs[whole] & ((1UL << part) - 1);
  for (size_t i = 0; i < whole; i++) dropped |= n->limbs[i];
  n->limbs[n->size] = 0;
  size_t size = n->size - whole;
  for (size_t i = 0; i < size; i++)
    n->limbs[i] = n->limbs[i + whole] >> part | n->limbs[i + whole + 1] << 1 << (63 - part);
  n->size = size - !n->limbs[size - 1];
  return dropped;
}

bool __big_scale(struct bignum *n, long fives, long twos) {
  long divisions = fives < 0 ? (26 - fives) / 27 : 0;
  fives += 27 * divisions, twos += divisions;
  for (; fives > 0; fives -= 27)
    __big_multiply_add(n, __powers_of_five[fives < 27 ? fives : 27], 0);
  bool inexact = false;
  if (twos > 0)
    shift_left(n, twos);
  else
    inexact = shift_right(n, -twos);
  while (divisions--) inexact |= divide(n, TWICE_FIVE_TO_27, RECIPROCAL(TWICE_FIVE_TO_27)) != 0;
  return inexact;
}

char *__big_to_decimal(struct bignum *n, char *end) {
  for (; n->size > 1; end -= 19) {
    char *first = __format_decimal(end, divide(n, TEN_TO_19, RECIPROCAL(TEN_TO_19)));
    while (first > end - 19) *--first = '0';
  }
  return n->size ? __format_decimal(end, n->limbs[0]) : end;
}
