// Small whole programs, as people write them, split over two files.
// with: parts/tree.c
// args: 1000 two
#include "parts/tree.h"
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t crc32(const void *data, size_t size) {
  static uint32_t table[256];
  for (uint32_t i = table[1] ? 256 : 0; i < 256; i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
  }
  uint32_t crc = ~0u;
  for (const uint8_t *byte = data; size--; byte++) crc = table[(crc ^ *byte) & 0xff] ^ crc >> 8;
  return ~crc;
}

static void factorial(int n) {
  enum { BASE = 1000000000 };
  uint32_t limbs[40] = {1};
  int used = 1;
  for (int k = 2; k <= n; k++) {
    uint64_t carry = 0;
    for (int i = 0; i < used || carry; i++, carry /= BASE) {
      carry += (uint64_t)limbs[i] * k;
      limbs[i] = carry % BASE;
      if (i == used) used++;
    }
  }
  printf("%d! = %u", n, limbs[--used]);
  while (used--) printf("%09u", limbs[used]);
  putchar('\n');
}

static int queens(unsigned all, unsigned columns, unsigned left, unsigned right) {
  int count = columns == all;
  for (unsigned open = all & ~(columns | left | right), bit; (bit = open & -open); open ^= bit)
    count += queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  return count;
}

static int edit_distance(const char *a, const char *b) {
  size_t n = strlen(a), m = strlen(b);
  int cost[n + 1][m + 1];
  for (size_t i = 0; i <= n; i++)
    for (size_t j = 0; j <= m; j++) {
      int best = i && j ? cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]) : (int)(i + j);
      if (i && cost[i - 1][j] + 1 < best) best = cost[i - 1][j] + 1;
      if (j && cost[i][j - 1] + 1 < best) best = cost[i][j - 1] + 1;
      cost[i][j] = best;
    }
  return cost[n][m];
}

static double evaluate(char **text, int lowest) {
  double left;
  while (isspace((unsigned char)**text)) ++*text;
  if (**text == '(')
    ++*text, left = evaluate(text, 0), ++*text;
  else
    left = strtod(*text, text);
  for (;;) {
    *text += strspn(*text, " ");
    char op = **text;
    int precedence = op == '+' || op == '-' ? 1 : op == '*' || op == '/' ? 2 : 0;
    if (precedence <= lowest) return left;
    ++*text;
    double right = evaluate(text, precedence);
    left = op == '+'   ? left + right
           : op == '-' ? left - right
           : op == '*' ? left * right
                       : left / right;
  }
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void append(int key, void *cursor) { *(*(int **)cursor)++ = key; }

int main(int argc, char **argv) {
  int count = atoi(argv[1]), *keys = calloc(count, sizeof *keys), *cursor = keys;
  struct tree *root = NULL;
  for (int i = 0; i < count; i++) root = tree_insert(root, i * i % 1009);
  tree_walk(root, append, &cursor);
  qsort(keys, cursor - keys, sizeof *keys, descending);
  printf("%d %s: %td keys, height %d, %d rotations, crc %08x\n", argc, argv[2], cursor - keys,
         tree_height(root), tree_rotations, crc32(keys, count * sizeof *keys));
  tree_free(root);
  free(keys);

  factorial(60);
  printf("%d queens, distance %d\n", queens(0xff, 0, 0, 0),
         edit_distance("intention", "execution"));
  char formula[] = "2 * (3.5 + 4) - 10 / 4 / 2", *text = formula;
  printf("%s = %g\n", formula, evaluate(&text, 0));
}
