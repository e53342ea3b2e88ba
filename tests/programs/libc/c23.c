/* C23's additions to the library. */
// flags: -std=c2x -Wno-format
#include <stdbit.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "check.h"

int main(void) {
  unsigned char byte = 0xe4;
  CHECK(stdc_leading_ones(byte) == 3 && stdc_leading_zeros((unsigned short)byte) == 8 &&
        stdc_trailing_zeros(byte) == 2 && stdc_trailing_zeros(0U) == 32);
  CHECK(stdc_first_leading_zero(byte) == 4 && stdc_first_trailing_one(byte) == 3 &&
        stdc_count_zeros(byte) == 4 && stdc_trailing_ones(~0UL) == 64);
  CHECK(stdc_bit_width(byte) == 8 && stdc_bit_floor(byte) == 128 && stdc_bit_ceil(228U) == 256 &&
        !stdc_has_single_bit(byte));
  CHECK(ckd_add(&byte, byte, 100) && byte == 72);

  char text[32];
  unsigned number;
  CHECK(sprintf(text, "%#b %w64d", 5, -1L) == 8 && !strcmp(text, "0b101 -1") &&
        sscanf(text, "%b", &number) == 1 && number == 5);
  CHECK(strfroml(text, sizeof text, "%.2e", 1234.5L) == 8 && !strcmp(text, "1.23e+03"));
}
