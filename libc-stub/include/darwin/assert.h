/* Diagnostics (C17 7.2). No guard: each inclusion looks at NDEBUG again. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
void __assert_rtn(const char *, const char *, int, const char *)
    __attribute__((__noreturn__, __cold__));
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : __assert_rtn(__func__, __FILE__, __LINE__, #__VA_ARGS__))
#endif
#if __STDC_VERSION__ >= 201112L && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
