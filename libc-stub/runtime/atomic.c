/* libatomic's interface: atomic operations on objects of any size, all sequentially consistent.
 *
 * Everything is a loop around one compare-and-swap per size. An object that no instruction covers
 * is guarded by a spin lock chosen by its address. The functions get their names from asm labels,
 * because in C those names are built-ins. */
#include "wide-int.h"

static bool *lock(const void *object) {
  static struct {
    _Alignas(64) bool held;
  } locks[64];
  bool *held = &locks[((u64)object >> 4) % 64].held;
  while (__atomic_load_n(held, __ATOMIC_RELAXED) || __atomic_test_and_set(held, __ATOMIC_SEQ_CST)) {
  }
  return held;
}

static void unlock(bool *held) { __atomic_clear(held, __ATOMIC_SEQ_CST); }

/* Each `swap_if_N` returns the old value. */
static u32 swap_if_4(u32 *object, u32 expected, u32 desired) {
  return __sync_val_compare_and_swap(object, expected, desired);
}
static u64 swap_if_8(u64 *object, u64 expected, u64 desired) {
  return __sync_val_compare_and_swap(object, expected, desired);
}

static u32 swap_part_if(void *object, u32 mask, u32 expected, u32 desired) {
  u32 *word = (u32 *)((u64)object & -4UL), shift = (u64)object % 4 * 8;
  for (;;) {
    u32 old = __atomic_load_n(word, __ATOMIC_SEQ_CST), part = old >> shift & mask;
    if (part != expected || swap_if_4(word, old, old ^ (part ^ desired) << shift) == old)
      return part;
  }
}

static u8 swap_if_1(u8 *object, u8 expected, u8 desired) {
  return swap_part_if(object, 0xff, expected, desired);
}
static u16 swap_if_2(u16 *object, u16 expected, u16 desired) {
  return swap_part_if(object, 0xffff, expected, desired);
}

#if defined __x86_64__
enum { LARGEST_LOCK_FREE = 16 };
static u128 swap_if_16(u128 *object, u128 expected, u128 desired) {
  u64 lower = expected, upper = high(expected);
  __asm__ volatile("lock cmpxchg16b (%2)"
                   : "+a"(lower), "+d"(upper)
                   : "D"(object), "b"((u64)desired), "c"(high(desired))
                   : "memory", "cc");
  return join(upper, lower);
}
#elif defined __aarch64__
enum { LARGEST_LOCK_FREE = 16 };
static u128 swap_if_16(u128 *object, u128 expected, u128 desired) {
  // A pair was read atomically only if the store after it succeeds, so a mismatch stores too.
  u64 lower, upper;
  __asm__ volatile("1: ldaxp %0, %1, [%2]\n"
                   "cmp %0, %3\n"
                   "ccmp %1, %4, #0, eq\n"
                   "csel x9, %5, %0, eq\n"
                   "csel x10, %6, %1, eq\n"
                   "stlxp w11, x9, x10, [%2]\n"
                   "cbnz w11, 1b"
                   : "=&r"(lower), "=&r"(upper)
                   : "r"(object), "r"((u64)expected), "r"(high(expected)), "r"((u64)desired),
                     "r"(high(desired))
                   : "x9", "x10", "x11", "memory", "cc");
  return join(upper, lower);
}
#else
enum { LARGEST_LOCK_FREE = 8 };
static u128 swap_if_16(u128 *object, u128 expected, u128 desired) {
  bool *held = lock(object);
  u128 old = *object;
  if (old == expected) *object = desired;
  unlock(held);
  return old;
}
#endif

#define NAMED(symbol, type, name, ...)                                                             \
  type name(__VA_ARGS__) __asm__(symbol);                                                          \
  type name(__VA_ARGS__)

#define UPDATE(size, type, name, new)                                                              \
  static type name##_##size(type *object, type value) {                                            \
    for (type old = 0, seen;; old = seen)                                                          \
      if ((seen = swap_if_##size(object, old, new)) == old) return old;                            \
  }

#define OPERATION(size, type, name, new)                                                           \
  UPDATE(size, type, name, new)                                                                    \
  NAMED("__atomic_fetch_" #name "_" #size, type, fetch_##name##_##size, type *object,              \
        type value) {                                                                              \
    return name##_##size(object, value);                                                           \
  }                                                                                                \
  NAMED("__atomic_" #name "_fetch_" #size, type, name##_fetch_##size, type *object, type value) {  \
    type old = name##_##size(object, value);                                                       \
    return new;                                                                                    \
  }                                                                                                \
  extern __typeof__(name##_##size) sync_fetch_##name##_##size __asm__("__sync_fetch_and_" #name    \
                                                                      "_" #size)                   \
      __attribute__((alias("__atomic_fetch_" #name "_" #size))),                                   \
      sync_##name##_fetch_##size __asm__("__sync_" #name "_and_fetch_" #size)                      \
          __attribute__((alias("__atomic_" #name "_fetch_" #size)));

/* clang-format off */
#define SIZED(size, type, load)                                                                    \
  OPERATION(size, type, add, old + value)                                                          \
  OPERATION(size, type, sub, old - value)                                                          \
  OPERATION(size, type, and, old & value)                                                          \
  OPERATION(size, type, or, old | value)                                                           \
  OPERATION(size, type, xor, old ^ value)                                                          \
  OPERATION(size, type, nand, ~(old & value))                                                      \
  UPDATE(size, type, replace, value)                                                               \
  NAMED("__atomic_load_" #size, type, load_##size, type *object) { return load; }                  \
  NAMED("__atomic_store_" #size, void, store_##size, type *object, type value) {                   \
    replace_##size(object, value);                                                                 \
  }                                                                                                \
  NAMED("__atomic_exchange_" #size, type, exchange_##size, type *object, type value) {             \
    return replace_##size(object, value);                                                          \
  }                                                                                                \
  NAMED("__atomic_compare_exchange_" #size, bool, compare_##size, type *object, type *expected,    \
        type desired) {                                                                            \
    type old = swap_if_##size(object, *expected, desired);                                         \
    if (old == *expected) return true;                                                             \
    *expected = old;                                                                               \
    return false;                                                                                  \
  }                                                                                                \
  NAMED("__sync_val_compare_and_swap_" #size, type, sync_value_##size, type *object,               \
        type expected, type desired) {                                                             \
    return swap_if_##size(object, expected, desired);                                              \
  }                                                                                                \
  NAMED("__sync_bool_compare_and_swap_" #size, bool, sync_bool_##size, type *object,               \
        type expected, type desired) {                                                             \
    return swap_if_##size(object, expected, desired) == expected;                                  \
  }
/* clang-format on */

SIZED(1, u8, __atomic_load_n(object, __ATOMIC_SEQ_CST))
SIZED(2, u16, __atomic_load_n(object, __ATOMIC_SEQ_CST))
SIZED(4, u32, __atomic_load_n(object, __ATOMIC_SEQ_CST))
SIZED(8, u64, __atomic_load_n(object, __ATOMIC_SEQ_CST))
SIZED(16, u128, swap_if_16(object, 0, 0))

NAMED("__atomic_is_lock_free", bool, is_lock_free, size_t size, const void *object) {
  return size && size <= LARGEST_LOCK_FREE && !(size & (size - 1)) && (u64)object % size == 0;
}

static void copy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((u8 *)to)[i] = ((const volatile u8 *)from)[i];
}

/* Stores `desired` if the object equals `expected`, or always if `expected` is null. Writes what it
 * found to `found` unless that is null; a null `desired` only reads. Returns whether it stored. */
static bool transact(size_t size, void *object, const void *expected, const void *desired,
                     void *found) {
  if (is_lock_free(size, object)) {
    u128 wanted = 0, value = 0, old;
    if (expected) copy(&wanted, expected, size);
    if (desired) copy(&value, desired, size);
#define CASE(size)                                                                                 \
  case size:                                                                                       \
    old = !desired   ? load_##size(object)                                                         \
          : expected ? swap_if_##size(object, wanted, value)                                       \
                     : replace_##size(object, value);                                              \
    break
    switch (size) {
      CASE(1);
      CASE(2);
      CASE(4);
      CASE(8);
    default: CASE(16);
    }
    if (expected && old == wanted) return true;
    if (found) copy(found, &old, size);
    return !expected;
  }

  bool *held = lock(object), matches = true;
  u8 *bytes = object;
  for (size_t i = 0; expected && i < size; i++) matches &= bytes[i] == ((const u8 *)expected)[i];
  // Byte by byte, since `found` and `desired` may be one buffer.
  for (size_t i = 0; i < size; i++) {
    u8 old = bytes[i];
    if (desired && matches) bytes[i] = ((const u8 *)desired)[i];
    if (found && !(expected && matches)) ((u8 *)found)[i] = old;
  }
  unlock(held);
  return matches;
}

NAMED("__atomic_load", void, load, size_t size, void *object, void *result) {
  transact(size, object, NULL, NULL, result);
}

NAMED("__atomic_store", void, store, size_t size, void *object, void *value) {
  transact(size, object, NULL, value, NULL);
}

NAMED("__atomic_exchange", void, exchange, size_t size, void *object, void *value, void *old) {
  transact(size, object, NULL, value, old);
}

NAMED("__atomic_compare_exchange", bool, compare, size_t size, void *object, void *expected,
      void *desired) {
  return transact(size, object, expected, desired, expected);
}
