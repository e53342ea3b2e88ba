/* Inlined calls, and variables that live in registers or nowhere. */
volatile long sink;

__attribute__((noinline)) void stop(long value) { sink = value; }

static inline long inner(long amount, int *counter) {
  long scaled = amount * 3;
  stop(scaled);
  return scaled + ++*counter;
}

static inline long middle(long base, int *counter) {
  const int step = 4;
  return inner(base + step, counter) + sink;
}

__attribute__((noinline)) long outer(long kept, long dropped, double real) {
  int cells[2] = {1, 2};
  long changing = dropped;
  stop((long)cells & 0);
  sink = (long)cells;
  for (int i = 0; i < sink % 2 + 1; i++) changing += middle(kept, cells);
  return changing + kept + real;
}

int main(void) { return outer(sink + 10, sink + 20, sink + 0.5) != 0; }
