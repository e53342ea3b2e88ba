/* The strto functions on well-formed numbers, near-halfway cases and junk. */
#include "seeded.h"

static void make_number(char *text) {
  char part[900];
  switch (below(6)) {
  case 0: random_text(text, below(12), "0123456789+-.eExXpP abfinINFty"); return;
  case 1:
    strcpy(text,
           PICK("inf", "-INFINITY", "infinit", "nan", "-nan(12)", "nan(", "0x", "0x.p1", "1e+", ".",
                "-.e1", "0e999999999999999999999", "1e-999999999999999999999",
                "9223372036854775808", "-9223372036854775808", "18446744073709551616",
                "4.9406564584124654e-324", "2.4703282292062327e-324", "2.2250738585072011e-308",
                "1.7976931348623158e308", "1.7976931348623159e308"));
    return;
  case 2: {
    // Halfway between two doubles, cut short or nudged.
    union {
      uint64_t bits;
      double value;
    } low = {bits() % 0x7fe0000000000000}, next = {low.bits + 1};
    sprintf(text, "%.*Le", below(2) ? 800 : 15 + below(30),
            ((long double)low.value + next.value) / 2);
    if (below(2)) strchr(text, 'e')[-1] = '1';
    return;
  }
  default: {
    int hexadecimal = below(5) == 0;
    const char *digits = hexadecimal ? "0123456789abcdef" : below(4) ? "0123456789" : "09";
    strcpy(text, PICK("", "", "-", " +"));
    strcat(text, hexadecimal ? "0x" : "");
    strcat(text, random_text(part, below(10) ? below(20) : below(400), digits));
    if (below(2))
      strcat(strcat(text, "."), random_text(part, below(10) ? below(20) : below(400), digits));
    int range = (int[]){10, 50, 340, 5000}[below(4)] * (hexadecimal ? 3 : 1);
    if (below(3))
      sprintf(strchr(text, 0), "%c%d", hexadecimal ? 'p' : 'e', below(2 * range) - range);
  }
  }
}

#define TRY(type, size, call)                                                                      \
  do {                                                                                             \
    errno = 0;                                                                                     \
    type value = call;                                                                             \
    int error = errno;                                                                             \
    print_bytes(&value, size);                                                                     \
    printf("%d %d|", (int)(end - text), error);                                                    \
  } while (0)

static void run_case(void) {
  char text[2000], *end;
  make_number(text);
  printf("%s|", text);
  set_rounding(below(4) ? 0 : below(4));
  TRY(float, 4, strtof(text, &end));
  TRY(double, 8, strtod(text, &end));
  TRY(long double, LONG_DOUBLE_BYTES, strtold(text, &end));
  set_rounding(0);
  int base = (int[]){0, 10, 16, 8, 2, 36}[below(6)];
  TRY(long, 8, strtol(text, &end, base));
  TRY(unsigned long, 8, strtoul(text, &end, base));
}
