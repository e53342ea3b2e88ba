// Ways into a case that gcc does not warn about.
// flags: -Wextra -Werror
static int steps(int state) {
  int count = 0;
  switch (state) {
  case 0:
    count++;
    if (count) case 1:
      count += 10;
    count += 100;
  default: {
    break;
  }
  }
  return count;
}

int main(void) { return steps(0) != 111 || steps(1) != 110; }
