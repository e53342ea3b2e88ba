/* Exact scaling of big integers by powers of two and five: all that conversion between binary and
 * decimal needs. */
#pragma once
#include "internal.h"

/* The exact decimal form of a point halfway between two binary128 numbers is the longest operand.
 */
enum { MAX_DECIMAL_DIGITS = 11600, MAX_LIMBS = 640 };

/* Least significant limb first, with no leading zero limb. */
struct bignum {
  size_t size;
  u64 limbs[MAX_LIMBS];
};

extern const u64 __powers_of_five[28];

ALWAYS_INLINE void big_set(struct bignum *n, u128 value) {
  n->limbs[0] = value, n->limbs[1] = high(value);
  n->size = high(value) ? 2 : value != 0;
}

ALWAYS_INLINE long big_bits(const struct bignum *n) {
  return n->size ? 64 * n->size - __builtin_clzl(n->limbs[n->size - 1]) : 0;
}

/* n = n * factor + addend. */
void __big_multiply_add(struct bignum *n, u64 factor, u64 addend);
/* n = floor(n * 5^fives * 2^twos). Returns whether a fraction was dropped. */
bool __big_scale(struct bignum *n, long fives, long twos);
/* Writes n's digits, at most 20 a limb, backward from `end`, and returns the first. Destroys n. */
char *__big_to_decimal(struct bignum *n, char *end);
