// Draws the Mandelbrot set in the terminal. Try `rcc -run examples/mandelbrot.c 100`.
#include <stdio.h>
#include <stdlib.h>

static const char shades[] = " .,:;-=+*%#@";
enum { STEPS_PER_SHADE = 3, MAX_STEPS = STEPS_PER_SHADE * (sizeof shades - 2) };

// How many steps of z = z * z + c stay within the circle of radius 2.
static int steps_to_escape(double c_re, double c_im) {
  double re = 0, im = 0;
  int steps = 0;
  for (; steps < MAX_STEPS && re * re + im * im <= 4; steps++) {
    double next_re = re * re - im * im + c_re;
    im = 2 * re * im + c_im;
    re = next_re;
  }
  return steps;
}

int main(int argc, char **argv) {
  int width = argc > 1 ? atoi(argv[1]) : 72;
  int half_height = width / 6;
  if (half_height < 1) {
    fprintf(stderr, "usage: %s [WIDTH], where WIDTH is at least 6\n", argv[0]);
    return EXIT_FAILURE;
  }
  for (int row = -half_height; row <= half_height; row++) {
    for (int column = 0; column < width; column++) {
      int steps = steps_to_escape(2.8 * column / width - 2.1, 1.1 * row / half_height);
      putchar(shades[steps / STEPS_PER_SHADE]);
    }
    putchar('\n');
  }
}
