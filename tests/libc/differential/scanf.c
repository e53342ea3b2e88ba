/* sscanf and fscanf with two random conversions. */
#include "seeded.h"

static const char *any_conversion(void) {
  return PICK("%d", "%i", "%3d", "%u", "%x", "%o", "%hhd", "%ld", "%lli", "%*d", "%f", "%lf", "%Lg",
              "%4lf", "%s", "%3s", "%c", " %c", "%[a-c1]", "%[^ 1]", "%2[]0-9-]", "%*s", "%n", "%%",
              "a", ",", " ", "%p");
}

static const char *any_item(void) {
  return PICK("", " ", "12", "-7", "+0", "0x1f", "077", "089", "1.5", "-.25e2", "1e5", "0x1.8p1",
              "99999999999999999999", "abc", "a", ",", "%", "]-", "\n", "-", "z");
}

static void run_case(void) {
  char format[64], input[128];
  const char *first = any_conversion(), *second = any_conversion();
  sprintf(format, "%s%s%%n", first, second);
  strcpy(input, any_item());
  strcat(strcat(input, " "), any_item());
  if (below(2)) strcat(strcat(input, " "), any_item());
  _Alignas(16) char results[3][64] = {{0}};
  FILE *stream = below(2) ? fmemopen(input, strlen(input), "r") : NULL;
  int count = stream ? fscanf(stream, format, results[0], results[1], results[2])
                     : sscanf(input, format, results[0], results[1], results[2]);
  printf("'%s' '%s' %d ", format, input, count);
  for (int i = 0; i < 3; i++) print_bytes(results[i], LONG_DOUBLE_BYTES);
  if (stream) printf("%d", getc(stream)), fclose(stream);
}
