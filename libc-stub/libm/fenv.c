/* The floating-point environment. Each ISA reads and writes its registers; the rest is shared. */
#include "internal.h"
#include <fenv.h>

#if defined __x86_64__
/* The x87 and SSE units each have flags and a direction. */
enum { SSE_ROUNDING_SHIFT = 3 };
static const fenv_t initial = {.__control = 0x37f, .__tags = 0xffff, .__sse = 0x1f80};

static void read_state(fenv_t *state) {
  // Storing the x87's environment masks its exceptions, so its control word is loaded again.
  __asm__ volatile("fnstenv (%0)\nfldcw (%0)\nstmxcsr 28(%0)" : : "r"(state) : "memory");
}

static void write_state(const fenv_t *state) {
  __asm__ volatile("fldenv (%0)\nldmxcsr 28(%0)" : : "r"(state) : "memory");
}
static int flags_of(const fenv_t *state) {
  return (state->__status | state->__sse) & FE_ALL_EXCEPT;
}
static int rounding_of(const fenv_t *state) { return state->__control & FE_TOWARDZERO; }

static void set_flags(fenv_t *state, int mask, int flags) {
  state->__status &= ~mask;
  state->__sse = (state->__sse & ~mask) | flags;
}

static void set_rounding(fenv_t *state, int direction) {
  state->__control = (state->__control & ~FE_TOWARDZERO) | direction;
  state->__sse =
      (state->__sse & ~(FE_TOWARDZERO << SSE_ROUNDING_SHIFT)) | direction << SSE_ROUNDING_SHIFT;
}
#elif defined __aarch64__
static const fenv_t initial;

static void read_state(fenv_t *state) {
  u64 control, status;
  __asm__ volatile("mrs %0, fpcr\nmrs %1, fpsr" : "=r"(control), "=r"(status));
  *state = (fenv_t){control, status};
}

static void write_state(const fenv_t *state) {
  __asm__ volatile("msr fpcr, %0\nmsr fpsr, %1"
                   :
                   : "r"((u64)state->__control), "r"((u64)state->__status));
}
static int flags_of(const fenv_t *state) { return state->__status & FE_ALL_EXCEPT; }
static int rounding_of(const fenv_t *state) { return state->__control & FE_TOWARDZERO; }
static void set_flags(fenv_t *state, int mask, int flags) {
  state->__status = (state->__status & ~mask) | flags;
}
static void set_rounding(fenv_t *state, int direction) {
  state->__control = (state->__control & ~FE_TOWARDZERO) | direction;
}
#elif defined __dotnet__
/* The runtime always rounds to nearest, and shows no flags. */
static const fenv_t initial;

static void read_state(fenv_t *state) { *state = initial; }
static void write_state(UNUSED const fenv_t *state) {}
static int flags_of(UNUSED const fenv_t *state) { return 0; }
static int rounding_of(UNUSED const fenv_t *state) { return FE_TONEAREST; }
static void set_flags(UNUSED fenv_t *state, UNUSED int mask, UNUSED int flags) {}
#else
enum { ROUNDING_SHIFT = 5 };
static const fenv_t initial;

static void read_state(fenv_t *state) { __asm__ volatile("frcsr %0" : "=r"(*state)); }
static void write_state(const fenv_t *state) { __asm__ volatile("fscsr %0" : : "r"(*state)); }
static int flags_of(const fenv_t *state) { return *state & FE_ALL_EXCEPT; }
static int rounding_of(const fenv_t *state) { return *state >> ROUNDING_SHIFT; }
static void set_flags(fenv_t *state, int mask, int flags) { *state = (*state & ~mask) | flags; }
static void set_rounding(fenv_t *state, int direction) {
  *state = flags_of(state) | direction << ROUNDING_SHIFT;
}
#endif

int fegetenv(fenv_t *state) { return read_state(state), 0; }
int fesetenv(const fenv_t *state) { return write_state(state == FE_DFL_ENV ? &initial : state), 0; }

int fetestexcept(int mask) {
  fenv_t state;
  read_state(&state);
  return flags_of(&state) & mask;
}

int fegetexceptflag(fexcept_t *flags, int mask) { return *flags = fetestexcept(mask), 0; }

int fesetexceptflag(const fexcept_t *flags, int mask) {
  fenv_t state;
  read_state(&state);
  set_flags(&state, mask & FE_ALL_EXCEPT, *flags & mask & FE_ALL_EXCEPT);
  return fesetenv(&state);
}

int feclearexcept(int mask) { return fesetexceptflag(&(fexcept_t){0}, mask); }
/* Exceptions never trap, so raising one only sets its flag. */
int feraiseexcept(int mask) { return fesetexceptflag(&(fexcept_t){FE_ALL_EXCEPT}, mask); }
int feholdexcept(fenv_t *state) { return read_state(state), feclearexcept(FE_ALL_EXCEPT); }

int feupdateenv(const fenv_t *state) {
  int raised = fetestexcept(FE_ALL_EXCEPT);
  return fesetenv(state), feraiseexcept(raised);
}

int fegetround(void) {
  fenv_t state;
  read_state(&state);
  return rounding_of(&state);
}

int fesetround(int direction) {
#ifdef __dotnet__
  return direction != FE_TONEAREST;
#else
  if (direction != FE_TONEAREST && direction != FE_DOWNWARD && direction != FE_UPWARD &&
      direction != FE_TOWARDZERO)
    return 1;
  fenv_t state;
  read_state(&state);
  set_rounding(&state, direction);
  return fesetenv(&state);
#endif
}
