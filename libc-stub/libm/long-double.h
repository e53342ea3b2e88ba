/* What the long double functions share.
 *
 * They are written once for the x87 format and binary128: plain series, whose length follows the
 * precision, in long double arithmetic. They aim at a few units in the last place, not at speed. */
#pragma once
#include "formats.h"

typedef long double real;

#define BY_PRECISION(extended, quad) (__LDBL_MANT_DIG__ == 64 ? (extended) : (quad))
#define EPSILON __LDBL_EPSILON__

struct real_pair {
  real hi, lo;
};

/* A constant whose head has 48 bits, so that its small multiples are exact. */
static const struct real_pair LONG_LN_2 = {0x1.62e42fefa39ep-1L,
                                           1.688525005076197806790396056774985255e-15L},
                              LONG_HALF_PI = {0x1.921fb54442dp+0L,
                                              5.390302858158119052894735303449687553e-15L};

/* Notes an infinite or zero result that finite, nonzero arguments gave. */
static inline real note_range(real result) {
  if (result == 0 || isinf(result)) errno = ERANGE;
  return result;
}

/* sin(pi x), with an exact reduction. */
real __sine_of_half_turns(real x);
