/* The external definitions that go with the inline ones of scopes-and-linkage.c. */
inline int shared(void) { return 1; }
extern int shared(void);
int only_inline(void) { return 3; }
int made_external(void);
int from_other_file(void) { return made_external(); }
