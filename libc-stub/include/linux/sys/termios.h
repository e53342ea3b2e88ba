/* An older name of <termios.h>. */
#include <termios.h>
