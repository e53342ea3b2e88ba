/* Terminals and pseudo-terminals. `struct termios` begins with the kernel's. */
#include "internal.h"
#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int control(int fd, unsigned long request, const void *argument) {
  return checked(sys(ioctl, fd, request, argument));
}

int tcgetattr(int fd, struct termios *settings) {
  struct termios current = {0};
  if (control(fd, TCGETS, &current)) return -1;
  current.c_ispeed = current.c_ospeed = current.c_cflag & CBAUD;
  *settings = current;
  return 0;
}

int tcsetattr(int fd, int when, const struct termios *settings) {
  return (unsigned)when > TCSAFLUSH ? fail(EINVAL) : control(fd, TCSETS + when, settings);
}
int isatty(int fd) { return !control(fd, TCGETS, &(struct termios){0}); }
int tcdrain(int fd) { return checked(sys_wait(ioctl, fd, TCSBRK, 1)); }
int tcflow(int fd, int action) { return checked(sys(ioctl, fd, TCXONC, action)); }
int tcflush(int fd, int queue) { return checked(sys(ioctl, fd, TCFLSH, queue)); }
int tcsendbreak(int fd, UNUSED int duration) { return control(fd, TCSBRK, NULL); }
int tcsetpgrp(int fd, pid_t group) { return control(fd, TIOCSPGRP, &group); }

static int query(int fd, unsigned long request) {
  int value;
  return control(fd, request, &value) ? -1 : value;
}

pid_t tcgetpgrp(int fd) { return query(fd, TIOCGPGRP); }
pid_t tcgetsid(int fd) { return query(fd, TIOCGSID); }

/* Input and output share one speed. */
speed_t cfgetospeed(const struct termios *settings) { return settings->c_cflag & CBAUD; }
ALIAS(cfgetispeed, cfgetospeed);

int cfsetospeed(struct termios *settings, speed_t speed) {
  if (speed & ~CBAUD) return fail(EINVAL);
  settings->c_cflag = (settings->c_cflag & ~CBAUD) | speed;
  settings->c_ispeed = settings->c_ospeed = speed;
  return 0;
}
ALIAS(cfsetspeed, cfsetospeed);
int cfsetispeed(struct termios *settings, speed_t speed) {
  return speed ? cfsetospeed(settings, speed) : 0;
}

void cfmakeraw(struct termios *settings) {
  settings->c_iflag &= ~(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON);
  settings->c_oflag &= ~OPOST;
  settings->c_lflag &= ~(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
  settings->c_cflag = (settings->c_cflag & ~(CSIZE | PARENB)) | CS8;
  settings->c_cc[VMIN] = 1;
  settings->c_cc[VTIME] = 0;
}

int ttyname_r(int fd, char *name, size_t size) {
  if (!isatty(fd)) return errno;
  char own_path[32];
  snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", fd);
  ssize_t length = readlink(own_path, name, size);
  if (length < 0) return errno;
  if ((size_t)length == size) return errno = ERANGE;
  name[length] = 0;
  // In another mount namespace the name may belong to a different device.
  struct stat named, actual;
  if (stat(name, &named) || fstat(fd, &actual) || named.st_dev != actual.st_dev ||
      named.st_ino != actual.st_ino)
    return errno = ENODEV;
  return 0;
}

char *ttyname(int fd) {
  static char name[128];
  return ttyname_r(fd, name, sizeof name) ? NULL : name;
}

char *ctermid(char *name) { return name ? strcpy(name, "/dev/tty") : "/dev/tty"; }

char *getpass(const char *prompt) {
  static char *line;
  static size_t capacity;
  FILE *terminal = fopen("/dev/tty", "r+e"), *in = terminal ? terminal : stdin,
       *out = terminal ? terminal : stderr;
  struct termios old, quiet;
  bool silenced = !tcgetattr(fileno(in), &old);
  if (silenced)
    quiet = old, quiet.c_lflag &= ~(ECHO | ISIG), tcsetattr(fileno(in), TCSAFLUSH, &quiet);
  fputs(prompt, out);
  fflush(out);
  bool answered = getline(&line, &capacity, in) >= 0;
  if (answered) line[strcspn(line, "\n")] = 0;
  if (silenced) fputc('\n', out), tcsetattr(fileno(in), TCSAFLUSH, &old);
  if (terminal) fclose(terminal);
  return answered ? line : NULL;
}

int posix_openpt(int flags) { return open("/dev/ptmx", flags); }
/* The kernel has already set the permissions; this only checks that it is a master. */
int grantpt(int master) {
  return query(master, TIOCGPTN) >= 0 ? 0 : errno == ENOTTY ? fail(EINVAL) : -1;
}
int unlockpt(int master) { return control(master, TIOCSPTLCK, &(int){0}); }

int ptsname_r(int master, char *name, size_t size) {
  int number = query(master, TIOCGPTN);
  if (number < 0) return errno;
  return (size_t)snprintf(name, size, "/dev/pts/%d", number) < size ? 0 : (errno = ERANGE);
}

char *ptsname(int master) {
  static char name[32];
  return ptsname_r(master, name, sizeof name) ? NULL : name;
}

int openpty(int *master, int *slave, char *name, const struct termios *settings,
            const struct winsize *size) {
  char path[32];
  if ((*master = posix_openpt(O_RDWR | O_NOCTTY)) < 0) return -1;
  if (unlockpt(*master) || ptsname_r(*master, path, sizeof path) ||
      (*slave = open(path, O_RDWR | O_NOCTTY)) < 0)
    return sys(close, *master), -1;
  if (name) strcpy(name, path);
  if (settings) tcsetattr(*slave, TCSAFLUSH, settings);
  if (size) control(*slave, TIOCSWINSZ, size);
  return 0;
}

int login_tty(int fd) {
  sys(setsid);
  if (control(fd, TIOCSCTTY, NULL)) return -1;
  for (int standard = 0; standard < 3; standard++) dup2(fd, standard);
  if (fd > 2) sys(close, fd);
  return 0;
}

int forkpty(int *master, char *name, const struct termios *settings, const struct winsize *size) {
  int slave;
  if (openpty(master, &slave, name, settings, size)) return -1;
  pid_t child = fork();
  if (child <= 0) sys(close, *master);
  if (child)
    sys(close, slave);
  else if (login_tty(slave))
    _exit(1);
  return child;
}
