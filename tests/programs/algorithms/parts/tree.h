// A balanced set of integers.
#pragma once

struct tree {
  struct tree *child[2];
  int key, height;
};

extern int tree_rotations;

static inline int tree_height(const struct tree *tree) { return tree ? tree->height : 0; }
struct tree *tree_insert(struct tree *tree, int key);
void tree_walk(const struct tree *tree, void visit(int key, void *context), void *context);
void tree_free(struct tree *tree);
