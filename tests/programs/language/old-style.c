// flags: -w
/* C before prototypes: implicit int, identifier lists, and library functions without headers. */
#include "check.h"

static count;
extern later();
double sqrt();
int narrow(char, float);

promoted(c, s, f) char c;
unsigned short s;
float f;
{
  return c + s + sizeof f + (f == 0.5f);
}
narrow(c, f) char c;
float f;
{
  return c + f;
}
unordered(a, b, c) long c;
register a;
{
  return a * 100 + b * 10 + c;
}
sized(n, grid) int n;
int grid[][n];
{
  return sizeof *grid;
}
apply(f, x) int f();
{
  return f(x);
}
no_value() {
  count++;
  return;
}

main() {
  auto local = 3;
  CHECK(promoted(0x101, 0x10002, 0.5f) == 8);
  CHECK(narrow(1, 2.5) == 3);
  CHECK(unordered(1, 2, 3L) == 123);
  CHECK(sized(3, 0) == 12 && apply(later, local) == 6);
  no_value();
  CHECK(count == 1 && undeclared(4) == 5);
  char *text = strcpy(malloc(8), "old");
  CHECK(strlen(text) == 3 && strrchr(text, 'd') == text + 2);
#ifdef __rcc__ /* gcc knows only the functions that it has as builtins. */
  CHECK(atof("0.25") == 0.25);
#endif

  CHECK(sqrt(16) == 4 && labs(-1L << 40) == 1L << 40 && fabsf(-2) == 2);
}

later(x) { return 2 * x; }
undeclared(x) { return x + 1; }
