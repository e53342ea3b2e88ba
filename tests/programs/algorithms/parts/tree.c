// An AVL tree.
#include "tree.h"
#include <stdlib.h>

int tree_rotations;

static int lean(const struct tree *tree, int side) {
  return tree_height(tree->child[side]) - tree_height(tree->child[!side]);
}

static struct tree *measure(struct tree *tree) {
  tree->height = 1 + tree_height(tree->child[lean(tree, 1) > 0]);
  return tree;
}

static struct tree *lift(struct tree *tree, int side) {
  struct tree *top = tree->child[side];
  tree->child[side] = top->child[!side];
  top->child[!side] = measure(tree);
  tree_rotations++;
  return measure(top);
}

struct tree *tree_insert(struct tree *tree, int key) {
  if (!tree) {
    *(tree = malloc(sizeof *tree)) = (struct tree){.key = key, .height = 1};
    return tree;
  }
  if (key == tree->key) return tree;
  int side = key > tree->key;
  tree->child[side] = tree_insert(tree->child[side], key);
  if (lean(tree, side) < 2) return measure(tree);
  if (lean(tree->child[side], side) < 0) tree->child[side] = lift(tree->child[side], !side);
  return lift(tree, side);
}

void tree_walk(const struct tree *tree, void visit(int key, void *context), void *context) {
  for (; tree; tree = tree->child[1])
    tree_walk(tree->child[0], visit, context), visit(tree->key, context);
}

void tree_free(struct tree *tree) {
  if (tree) tree_free(tree->child[0]), tree_free(tree->child[1]), free(tree);
}
