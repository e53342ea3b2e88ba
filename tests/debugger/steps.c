/* Each kind of statement, for a debugger to step through. */
static inline __attribute__((always_inline)) int twice(int value) {
  int doubled = value * 2;
  return doubled;
}

int classify(int value) {
  switch (value) {
  case 0: value += 10; break;
  case 1: return -1;
  default:
    if (value > 2) {
      value--;
    } else {
      value++;
    }
  }
  return value;
}

void count_down(int from) {
  while (from > 0) {
    from--;
    if (from == 1) {
      return;
    }
  }
}

int main(void) {
  int total = 0;
  for (int i = 0; i < 9; i++) {
    if (i == 2) {
      continue;
    }
    if (i == 4) {
      break;
    }
    total += classify(i);
  }
  do {
    total++;
  } while (total < 13);
  count_down(3);
  if (total) {
    goto done;
  }
  total = 0;
done:
  total = twice(total);
  return total;
}
