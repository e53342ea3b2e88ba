/* Every conversion with random flags, widths, precisions and values. */
#include "seeded.h"

static double any_double(void) {
  union {
    uint64_t bits;
    double value;
  } x = {bits()};
  long whole = any_integer();
  switch (below(6)) {
  case 0: return x.value;
  case 1: return x.bits >>= below(64), x.value;
  case 2: return whole % 100000 / (double)(1 << below(12));
  case 3: return whole % 1000000 / 1000.0;
  case 4:
    return (double[]){
        0.0, -0.0, 1 / 0.0, -1 / 0.0, 0.5, 9.5, 999999.5, 1e-5, 1e21, 0.0001}[below(10)];
  default: return x.bits = (x.bits & 0x800fffffffffffff) | (960UL + below(130)) << 52, x.value;
  }
}

static long double any_long_double(void) {
  long double x = any_double();
  if (below(2)) x /= 3;
  if (below(8) == 0)
    for (int i = below(17), up = below(2); i--;) x *= up ? 1e290 : 1e-290;
  return x;
}

static void run_case(void) {
  static char text[20000];
  char format[64] = "<%", flags[8];
  char letter = one_of("diuoxXcspeEfFgGaAeefg%");
  strcat(format, random_text(flags, below(3), letter == 'p' || letter == '%' ? "-" : "-+ #0"));
  if (below(2)) sprintf(strchr(format, 0), "%d", 1 + below(30));
  if (below(3) && letter != 'p')
    sprintf(strchr(format, 0), ".%d", below(10) ? below(22) : below(800));
  int is_float = strchr("aefg", letter | 32) != NULL, is_long = 0;
  if (is_float && (is_long = below(3) == 0)) strcat(format, "L");
  if (strchr("diuoxX", letter)) strcat(format, PICK("", "h", "hh", "l", "ll", "z", "j", "t"));
  sprintf(strchr(format, 0), "%c>", letter);
  // glibc 2.36 drops the zeros of %#g when rounding carries into a new digit.
  while ((letter | 32) == 'g' && strchr(format, '#')) *strchr(format, '#') = '+';

  size_t size = below(8) ? sizeof text : (size_t)below(10);
  long double wide = is_long ? any_long_double() : 0;
  double real = any_double();
  strcpy(text, "untouched");
  set_rounding(below(4) ? 0 : below(4));
  int length;
  if (is_long)
    length = snprintf(text, size, format, wide != wide ? 0 : wide);
  else if (is_float)
    length = snprintf(text, size, format, real);
  else if (letter == 's')
    length = snprintf(text, size, format, PICK("", "x", "a longer piece of text", NULL));
  else
    length =
        snprintf(text, size, format, letter == 'c' ? (uint64_t)'a' + below(26) : any_integer());
  set_rounding(0);
  printf("%s %d %s", format, length, text);
  int width = below(20) - 10, precision = below(10) - 3;
  printf(" %4$s|%3$*1$.*2$f|%1$d", width, precision, 1.0 / 3, "numbered");
}
