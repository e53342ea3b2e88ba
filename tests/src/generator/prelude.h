typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
int printf(const char *, ...);
void *memcpy(void *, const void *, u64), *memmove(void *, const void *, u64),
    *memset(void *, int, u64);
int memcmp(const void *, const void *, u64);

static u64 total;
static u32 calls;
static u8 *held;
static const u16 table[16] = {9, 400, 0, 65535, 3, 3, 128, 77, 1, 32768, 255, 256, 12, 5000, 2, 31};

static void mix(u64 value) { total = (total ^ value) * 0x100000001b3 + (total >> 29); }
static i64 noise(void) { return mix(1), (i64)total >> (total % 9 * 7); }
static double tame(double value) { return value > -1e9 && value < 1e9 ? value : 0.5; }
static u64 to_unsigned(double value) { return value > -1 && value < 1.8e19 ? (u64)value : 7; }
static u64 bits(double value) {
  union {
    double real;
    u64 bits;
  } pun = {value};
  return value == value ? pun.bits : 1;
}
static u32 classify(u32 value) { return value < 50 ? 0 : value & 1 ? value : 1; }
static u32 sum_to(u32 n) { return n == 0 ? 1 : n + sum_to(n - 1); }
static __attribute__((noinline)) u64 opaque(u64 value) { return calls += 3, value * 5 + 1; }
static __attribute__((noinline)) void poke(void) { *held += 3; }
static u64 gather(int pairs, ...) {
  __builtin_va_list list, copy;
  __builtin_va_start(list, pairs);
  __builtin_va_copy(copy, list);
  u64 sum = 0;
  while (pairs--) {
    sum = sum * 3 + __builtin_va_arg(list, u64);
    sum += bits(__builtin_va_arg(list, double));
  }
  sum ^= __builtin_va_arg(copy, u64);
  __builtin_va_end(copy);
  __builtin_va_end(list);
  return sum;
}
