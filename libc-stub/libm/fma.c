/* Fused multiplication and addition: by the hardware where it can, else in 256-bit integers. */
#include "formats.h"

struct wide {
  u128 high, low;
};

/* The bottom bit of the result is sticky. */
static struct wide shift_right(struct wide x, int shift) {
  if (shift >= 255) return (struct wide){0, 1};
  if (shift >= 128) x = (struct wide){0, x.high | (x.low != 0)}, shift -= 128;
  if (!shift) return x;
  return (struct wide){x.high >> shift,
                       x.high << (128 - shift) | x.low >> shift | (x.low << (128 - shift) != 0)};
}

static struct wide multiply(u128 a, u128 b) {
  u128 bottom = (u128)(u64)a * (u64)b, first = (u128)high(a) * (u64)b + high(bottom),
       second = (u128)(u64)a * high(b) + (u64)first;
  return (struct wide){(u128)high(a) * high(b) + high(first) + high(second), join(second, bottom)};
}

/* All three are finite, and only z may be zero. */
static struct unpacked fuse(struct unpacked x, struct unpacked y, struct unpacked z) {
  // Both terms leave the top bit free for a carry. `scale` is the weight of the high half's last
  // bit.
  struct wide product = multiply(x.significand, y.significand >> 1),
              addend = {z.significand >> 1, 0};
  int scale = x.exponent + y.exponent - 125, gap = scale - (z.exponent - 126);
  if (z.kind != ZERO && gap >= 0) addend = shift_right(addend, gap);
  if (z.kind != ZERO && gap < 0) product = shift_right(product, -gap), scale -= gap;

  bool negative = x.negative != y.negative;
  struct wide sum = {product.high + addend.high + (product.low + addend.low < addend.low),
                     product.low + addend.low};
  if (negative != z.negative) {
    bool flips =
        product.high != addend.high ? product.high < addend.high : product.low < addend.low;
    struct wide larger = flips ? addend : product, smaller = flips ? product : addend;
    sum = (struct wide){larger.high - smaller.high - (larger.low < smaller.low),
                        larger.low - smaller.low};
    negative ^= flips;
  }
  if (!sum.high)
    return normalize(sum.low ? negative : current_rounding() == DOWNWARD, sum.low, scale - 128);
  int excess = 128 - leading_zeros_128(sum.high);
  return normalize(negative, shift_right(sum, excess).low, scale - 128 + excess);
}

/* With an operand that is infinite, a NaN or a zero factor, the separate operations are exact. */
#define IN_SOFTWARE(member)                                                                        \
  (!isfinite(x) || !isfinite(y) || x == 0 || y == 0 ? x * y + z                                    \
   : !isfinite(z)                                   ? z + z                                        \
                  : to_##member(fuse(from_##member(x), from_##member(y), from_##member(z))))

long double fmal(long double x, long double y, long double z) { return IN_SOFTWARE(long_double); }

#if defined __x86_64__
#include "arch/x86_64/cpu.h"
#define FUSED(member, size)                                                                        \
  if (!cpu_has(CPU_FMA)) return IN_SOFTWARE(member);                                               \
  __asm__("vfmadd231s" size " %1, %2, %0" : "+x"(z) : "x"(x), "x"(y));                             \
  return z
#elif defined __aarch64__
#define FUSED(member, size)                                                                        \
  __asm__("fmadd %" size "0, %" size "1, %" size "2, %" size "0" : "+w"(z) : "w"(x), "w"(y));      \
  return z
#elif defined __dotnet__
#define FUSED(member, size) return IN_SOFTWARE(member)
#else
#define FUSED(member, size)                                                                        \
  __asm__("fmadd." size " %0, %1, %2, %0" : "+f"(z) : "f"(x), "f"(y));                             \
  return z
#endif

double fma(double x, double y, double z) { FUSED(binary64, "d"); }
float fmaf(float x, float y, float z) { FUSED(binary32, "s"); }
