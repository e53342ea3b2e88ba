/* Terminals (POSIX). */
#ifndef _TERMIOS_H
#define _TERMIOS_H
#include <bits/types.h>
typedef unsigned long tcflag_t, speed_t;
typedef unsigned char cc_t;
struct termios {
  tcflag_t c_iflag, c_oflag, c_cflag, c_lflag;
  cc_t c_cc[20];
  speed_t c_ispeed, c_ospeed;
};
struct winsize {
  unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};
#define NCCS 20
#define VINTR 8
#define VQUIT 9
#define VERASE 3
#define VKILL 5
#define VEOF 0
#define VTIME 17
#define VMIN 16
#define VSTART 12
#define VSTOP 13
#define VSUSP 10
#define VEOL 1
#define VREPRINT 6
#define VDISCARD 15
#define VWERASE 4
#define VLNEXT 14
#define VEOL2 2
#define IGNBRK 1
#define BRKINT 2
#define IGNPAR 4
#define PARMRK 8
#define INPCK 16
#define ISTRIP 32
#define INLCR 64
#define IGNCR 128
#define ICRNL 0x100
#define IXON 0x200
#define IXANY 0x800
#define IXOFF 0x400
#define IMAXBEL 0x2000
#define IUTF8 0x4000
#define OPOST 1
#define ONLCR 2
#define OCRNL 16
#define ONOCR 32
#define ONLRET 64
#define OFILL 128
#define OFDEL 0x20000
#define NLDLY 768
#define NL0 0
#define NL1 0x100
#define CRDLY 0x3000
#define CR0 0
#define CR1 0x1000
#define CR2 0x2000
#define CR3 0x3000
#define TABDLY 3076
#define TAB0 0
#define TAB1 0x400
#define TAB2 0x800
#define TAB3 4
#define BSDLY 0x8000
#define BS0 0
#define BS1 0x8000
#define VTDLY 0x10000
#define VT0 0
#define VT1 0x10000
#define FFDLY 0x4000
#define FF0 0
#define FF1 0x4000
#define CSIZE 768
#define CS5 0
#define CS6 0x100
#define CS7 0x200
#define CS8 768
#define CSTOPB 0x400
#define CREAD 0x800
#define PARENB 0x1000
#define PARODD 0x2000
#define HUPCL 0x4000
#define CLOCAL 0x8000
#define CRTSCTS 0x30000
#define ISIG 128
#define ICANON 0x100
#define ECHO 8
#define ECHOE 2
#define ECHOK 4
#define ECHONL 16
#define NOFLSH 0x80000000U
#define TOSTOP 0x400000
#define ECHOCTL 64
#define ECHOPRT 32
#define ECHOKE 1
#define FLUSHO 0x800000
#define PENDIN 0x20000000
#define IEXTEN 0x400
#define B0 0
#define B50 50
#define B75 75
#define B110 110
#define B134 134
#define B150 150
#define B200 200
#define B300 300
#define B600 600
#define B1200 1200
#define B1800 1800
#define B2400 2400
#define B4800 4800
#define B9600 9600
#define B19200 19200
#define B38400 38400
#define B57600 57600
#define B115200 115200
#define B230400 230400
#define TCOOFF 1
#define TCOON 2
#define TCIOFF 3
#define TCION 4
#define TCIFLUSH 1
#define TCOFLUSH 2
#define TCIOFLUSH 3
#define TCSANOW 0
#define TCSADRAIN 1
#define TCSAFLUSH 2
#define TIOCGWINSZ 0x40087468UL
#define TIOCSWINSZ 0x80087467UL

int tcgetattr(int, struct termios *);
int tcsetattr(int, int, const struct termios *);
int tcdrain(int);
int tcflow(int, int);
int tcflush(int, int);
int tcsendbreak(int, int);
pid_t tcgetsid(int);
speed_t cfgetispeed(const struct termios *);
speed_t cfgetospeed(const struct termios *);
int cfsetispeed(struct termios *, speed_t);
int cfsetospeed(struct termios *, speed_t);
int cfsetspeed(struct termios *, speed_t);
void cfmakeraw(struct termios *);
#endif
