/* Hash tables, binary trees, linear search and queues. */
#ifndef _SEARCH_H
#define _SEARCH_H
#include <bits/types.h>
typedef enum { FIND, ENTER } ACTION;
typedef enum { preorder, postorder, endorder, leaf } VISIT;
typedef struct entry {
  char *key;
  void *data;
} ENTRY;
int hcreate(size_t);
ENTRY *hsearch(ENTRY, ACTION);
void hdestroy(void);
void *tsearch(const void *, void **, int (*)(const void *, const void *));
void *tfind(const void *, void *const *, int (*)(const void *, const void *));
void *tdelete(const void *, void **, int (*)(const void *, const void *));
void twalk(const void *, void (*)(const void *, VISIT, int));
void *lfind(const void *, const void *, size_t *, size_t, int (*)(const void *, const void *));
void *lsearch(const void *, void *, size_t *, size_t, int (*)(const void *, const void *));
void insque(void *, void *), remque(void *);
#ifdef __RCC_GNU
struct hsearch_data {
  ENTRY *__entries;
  unsigned __size, __used;
};
int hcreate_r(size_t, struct hsearch_data *),
    hsearch_r(ENTRY, ACTION, ENTRY **, struct hsearch_data *);
void hdestroy_r(struct hsearch_data *), tdestroy(void *, void (*)(void *));
#endif
#endif
