/* The operations that CIL has no instruction for; `cc/cil/src/helper.rs` lists them.
 *
 * .NET has methods for most, and compiles those to instructions. Mono gets portable code. Which
 * runtime it is, is a constant to both, so the test costs nothing. */
#include "dotnet/runtime.h"

#define NUMERICS(name, type)                                                                       \
  METHOD("optional int32 [System.Runtime]System.Numerics.BitOperations::" name "(" type ")")
#define REVERSAL(type)                                                                             \
  METHOD("optional " type " [System.Memory]System.Buffers.Binary.BinaryPrimitives"                 \
         "::ReverseEndianness(" type ")")

ALWAYS_INLINE int count_ones(u64 x) {
  x -= x >> 1 & 0x5555555555555555;
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  return ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

static int count_leading(u64 x) {
  for (int shift = 1; shift < 64; shift *= 2) x |= x >> shift;
  return count_ones(~x);
}

static int count_trailing(u64 x) { return count_ones(~x & (x - 1)); }
static int count_all(u64 x) { return count_ones(x); }

static u64 reverse(u64 x) {
  x = (x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff);
  x = (x & 0x0000ffff0000ffff) << 16 | (x >> 16 & 0x0000ffff0000ffff);
  return x << 32 | x >> 32;
}

#define BIT_OPERATIONS(bits)                                                                       \
  int leading##bits(u##bits) NUMERICS("LeadingZeroCount", "uint" #bits);                           \
  int trailing##bits(u##bits) NUMERICS("TrailingZeroCount", "uint" #bits);                         \
  int ones##bits(u##bits) NUMERICS("PopCount", "uint" #bits);                                      \
  u##bits reversed##bits(u##bits) REVERSAL("uint" #bits);                                          \
  INLINED u##bits __dotnet_clz##bits(u##bits x) {                                                  \
    return __dotnet_is_mono() ? count_leading(x) - (64 - bits) : leading##bits(x);                 \
  }                                                                                                \
  INLINED u##bits __dotnet_ctz##bits(u##bits x) {                                                  \
    return __dotnet_is_mono() ? count_trailing(x) : trailing##bits(x);                             \
  }                                                                                                \
  INLINED u##bits __dotnet_popcount##bits(u##bits x) {                                             \
    return __dotnet_is_mono() ? count_all(x) : ones##bits(x);                                      \
  }                                                                                                \
  INLINED u##bits __dotnet_bswap##bits(u##bits x) {                                                \
    return __dotnet_is_mono() ? reverse(x) >> (64 - bits) : reversed##bits(x);                     \
  }
BIT_OPERATIONS(32)
BIT_OPERATIONS(64)

u64 full_product(u64, u64, u64 *low)
    METHOD("optional uint64 System.Math::BigMul(uint64, uint64, uint64&)");

static NOINLINE u64 high_product(u64 a, u64 b) {
  u64 low = (u64)(u32)a * (u32)b, first = (a >> 32) * (u32)b + (low >> 32);
  u64 second = (u32)a * (b >> 32) + (u32)first;
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

INLINED u64 __dotnet_unsigned_high_product(u64 a, u64 b) {
  u64 low;
  return __dotnet_is_mono() ? high_product(a, b) : full_product(a, b, &low);
}

INLINED u64 __dotnet_signed_high_product(long a, long b) {
  return __dotnet_unsigned_high_product(a, b) - (a >> 63 & b) - (b >> 63 & a);
}

/* Halving keeps a trace of the lowest bit, so that a tie is still told from what is above it. */
INLINED double __dotnet_unsigned_to_double(u64 x) {
  return (long)x >= 0 ? (double)(long)x : 2 * (double)(long)(x >> 1 | (x & 1));
}

/* A value too long for a double keeps only a trace of its lowest bits, so it is rounded once. */
float __dotnet_unsigned_to_float(u64 x) {
  volatile double exact = x >> 53 ? (x & ~0x7ffUL) | (u64) !!(x & 0x7ff) << 11 : x;
  return exact;
}

float __dotnet_signed_to_float(long x) {
  return x < 0 ? -__dotnet_unsigned_to_float(-(u64)x) : __dotnet_unsigned_to_float(x);
}

/* Compare-and-swap on an object of any size up to 8, through the aligned word that holds it. */
u64 __dotnet_swap_if(void *object, u64 desired, u64 expected, int size) {
  if (size == 8) return __sync_val_compare_and_swap((u64 *)object, expected, desired);
  u32 *word = (u32 *)((u64)object & -4UL), shift = (u64)object % 4 * 8,
      mask = ~0U >> (32 - 8 * size);
  for (;;) {
    u32 old = __atomic_load_n(word, __ATOMIC_SEQ_CST), part = old >> shift & mask;
    if (part != (expected & mask) ||
        __sync_bool_compare_and_swap(word, old, old ^ ((part ^ desired) & mask) << shift))
      return part;
  }
}

/* `operation` counts as the IR's atomic operations do. */
u64 __dotnet_modify(void *object, u64 value, int operation, int size) {
  for (u64 old = 0, seen;; old = seen) {
    u64 results[] = {value,       old + value, old - value,   old & value,
                     old | value, old ^ value, ~(old & value)};
    if ((seen = __dotnet_swap_if(object, results[operation], old, size)) == old) return old;
  }
}
