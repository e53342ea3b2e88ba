/* <search.h>: an open-addressed hash table, AVL trees, linear search and linked queues. */
#include "internal.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

int hcreate_r(size_t capacity, struct hsearch_data *table) {
  if (table->__entries || capacity > 1 << 29) return 0;
  // Entries never move, so the table cannot grow; it starts at most half full.
  for (table->__size = 8; table->__size < 2 * capacity;) table->__size *= 2;
  table->__used = 0;
  return (table->__entries = calloc(table->__size, sizeof(ENTRY))) != NULL;
}

int hsearch_r(ENTRY item, ACTION action, ENTRY **result, struct hsearch_data *table) {
  u64 hash = 0;
  for (const char *at = item.key; *at; at++) hash = (hash + (u8)*at) * 0x9e3779b97f4a7c15;
  for (size_t i = hash >> 32; (*result = &table->__entries[i & (table->__size - 1)])->key; i++)
    if (!strcmp((*result)->key, item.key)) return 1;
  if (action == FIND || table->__used + 1 == table->__size)
    return *result = fail_null(action == FIND ? ESRCH : ENOMEM), 0;
  table->__used++;
  **result = item;
  return 1;
}

void hdestroy_r(struct hsearch_data *table) {
  free(table->__entries);
  table->__entries = NULL;
}

static struct hsearch_data only_table;
int hcreate(size_t capacity) { return hcreate_r(capacity, &only_table); }
void hdestroy(void) { hdestroy_r(&only_table); }

ENTRY *hsearch(ENTRY item, ACTION action) {
  ENTRY *result;
  hsearch_r(item, action, &result, &only_table);
  return result;
}

typedef int comparison(const void *, const void *);

/* The key comes first: callers read it through the node's address. */
struct tree {
  const void *key;
  struct tree *sides[2];
  int height;
};

static int height(const struct tree *tree) { return tree ? tree->height : 0; }
static void measure(struct tree *tree) {
  tree->height = 1 + max_size(height(tree->sides[0]), height(tree->sides[1]));
}

/* Makes the child on `side` the root. */
static struct tree *rotate(struct tree *tree, int side) {
  struct tree *child = tree->sides[side];
  tree->sides[side] = child->sides[!side];
  child->sides[!side] = tree;
  measure(tree), measure(child);
  return child;
}

static struct tree *balance(struct tree *tree) {
  int lean = height(tree->sides[1]) - height(tree->sides[0]), side = lean > 0;
  if (abs(lean) < 2) return measure(tree), tree;
  struct tree *child = tree->sides[side];
  if (height(child->sides[!side]) > height(child->sides[side]))
    tree->sides[side] = rotate(child, !side);
  return rotate(tree, side);
}

static struct tree *insert(struct tree *tree, const void *key, comparison *compare,
                           struct tree **found) {
  if (!tree) {
    if ((*found = malloc(sizeof **found))) **found = (struct tree){key, {NULL, NULL}, 1};
    return *found;
  }
  int order = compare(key, tree->key);
  if (!order) return *found = tree;
  tree->sides[order > 0] = insert(tree->sides[order > 0], key, compare, found);
  return balance(tree);
}

static struct tree *detach_first(struct tree *tree, struct tree **first) {
  if (!tree->sides[0]) return *first = tree, tree->sides[1];
  tree->sides[0] = detach_first(tree->sides[0], first);
  return balance(tree);
}

/* Leaves the removed node's parent in `*parent`, or null if the key is absent. */
static struct tree *remove_key(struct tree *tree, const void *key, comparison *compare,
                               void **parent) {
  if (!tree) return *parent = NULL;
  int order = compare(key, tree->key);
  if (order) {
    *parent = tree;
    tree->sides[order > 0] = remove_key(tree->sides[order > 0], key, compare, parent);
    return balance(tree);
  }
  struct tree *left = tree->sides[0], *right = tree->sides[1];
  free(tree);
  if (!right) return left;
  right = detach_first(right, &tree);
  tree->sides[0] = left, tree->sides[1] = right;
  return balance(tree);
}

void *tsearch(const void *key, void **root, comparison *compare) {
  struct tree *found = NULL;
  if (root) *root = insert(*root, key, compare, &found);
  return found;
}

void *tfind(const void *key, void *const *root, comparison *compare) {
  struct tree *tree = root ? *root : NULL;
  for (int order; tree && (order = compare(key, tree->key));) tree = tree->sides[order > 0];
  return tree;
}

void *tdelete(const void *key, void **root, comparison *compare) {
  void *parent = root;
  if (root) *root = remove_key(*root, key, compare, &parent);
  return parent;
}

static void walk(const struct tree *tree, void (*visit)(const void *, VISIT, int), int depth) {
  if (!tree) return;
  if (tree->height == 1) return visit(tree, leaf, depth);
  visit(tree, preorder, depth);
  walk(tree->sides[0], visit, depth + 1);
  visit(tree, postorder, depth);
  walk(tree->sides[1], visit, depth + 1);
  visit(tree, endorder, depth);
}

void twalk(const void *root, void (*visit)(const void *, VISIT, int)) { walk(root, visit, 0); }

void tdestroy(void *root, void (*free_key)(void *)) {
  struct tree *tree = root;
  if (!tree) return;
  tdestroy(tree->sides[0], free_key);
  tdestroy(tree->sides[1], free_key);
  free_key((void *)tree->key);
  free(tree);
}

void *lfind(const void *key, const void *base, size_t *count, size_t size, comparison *compare) {
  for (size_t i = 0; i < *count; i++)
    if (!compare(key, (const char *)base + i * size)) return (char *)base + i * size;
  return NULL;
}

void *lsearch(const void *key, void *base, size_t *count, size_t size, comparison *compare) {
  void *found = lfind(key, base, count, size, compare);
  return found ? found : memcpy((char *)base + (*count)++ * size, key, size);
}

struct link {
  struct link *next, *previous;
};

void insque(void *element, void *after) {
  struct link *link = element, *previous = after;
  *link = (struct link){previous ? previous->next : NULL, previous};
  if (previous) previous->next = link;
  if (link->next) link->next->previous = link;
}

void remque(void *element) {
  struct link *link = element;
  if (link->next) link->next->previous = link->previous;
  if (link->previous) link->previous->next = link->next;
}
