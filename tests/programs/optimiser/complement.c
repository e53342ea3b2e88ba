// The complement of a comparison is never zero, so testing it says nothing of the comparison.
#include "check.h"

int zero, seen, complement;

int main(void) {
  seen = zero == 0;
  complement = ~seen;
  if (complement) seen = 5;
  CHECK(zero == 0 && seen == 5);
  complement = (zero < 1) ^ -1;
  if (complement) seen = 6;
  CHECK(zero < 1 && seen == 6);
}
