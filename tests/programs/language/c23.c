// flags: -std=c23
/* What C23 adds to the language. */
#include "check.h"

#define IS(T, e) static_assert(_Generic(e, T: true, default: false))

constexpr int width = 1'000;
constexpr struct {
  int x;
  double y;
} origin = {2, 0.5};
static char sized[width + origin.x];
static_assert(sizeof sized == 1002 && 0b101 == 5);

enum small : unsigned char { ONE = 1, LAST = 255 };
enum later : long;
IS(unsigned char, ONE);
static_assert(sizeof(enum later) == 8 && alignof(enum small) == 1);

struct twice {
  int a;
};
struct twice {
  int a;
};

IS(bool, true);
IS(unsigned char, u8'a');
IS(_BitInt(4), 7wb);
IS(unsigned _BitInt(3), 7uwb + 1uwb);
IS(int, 7uwb + 1);
IS(int *, (typeof_unqual(const int) *)nullptr);

[[nodiscard, gnu::noinline]] static int first(int a, int, [[maybe_unused]] int c) { return a; }

static int sum(...) {
  __builtin_va_list list;
  __builtin_va_start(list, 0);
  int a = __builtin_va_arg(list, int);
  return a + __builtin_va_arg(list, int);
}

static int *counter() { return &(static int){5}; }

int main() {
  auto real = origin.y;
  const auto text = "text";
  IS(char *const *, &text);
  typeof(nullptr) null = nullptr;
  int *pointer = null, n = 3, zeros[n] = {};
  CHECK(real == 0.5 && !pointer && pointer == nullptr && zeros[2] == 0 && sized[0] == 0);
  CHECK(first(1, 2, 3) == 1 && sum(2, 3) == 5 && ++*counter() == 6 && *counter() == 6);

  unsigned _BitInt(7) narrow = 127;
  _BitInt(100) wide = 1;
  wide <<= 98;
  CHECK(++narrow == 0 && narrow - 1uwb == 127 && wide / (1ll << 60) == 1ll << 38 && -wide < 0);

  constexpr int local = 4;
  switch (n + 1) {
  case local: int declared = 0; return declared;
  default:
  }
  return 1;
}
