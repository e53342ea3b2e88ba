/* Controlling devices. */
#ifndef _SYS_IOCTL_H
#define _SYS_IOCTL_H
#include <termios.h>
#define _IOC(direction, group, number, size)                                                       \
  ((direction) | ((size) & 0x1fff) << 16 | (group) << 8 | (number))
#define _IO(group, number) _IOC(0x20000000U, group, number, 0)
#define _IOR(group, number, type) _IOC(0x40000000U, group, number, sizeof(type))
#define _IOW(group, number, type) _IOC(0x80000000U, group, number, sizeof(type))
#define _IOWR(group, number, type) _IOC(0xc0000000U, group, number, sizeof(type))
#define TIOCM_LE 1
#define TIOCM_DTR 2
#define TIOCM_RTS 4
#define TIOCM_ST 8
#define TIOCM_SR 16
#define TIOCM_CTS 32
#define TIOCM_CAR 64
#define TIOCM_CD 64
#define TIOCM_RI 128
#define TIOCM_RNG 128
#define TIOCM_DSR 0x100
#define TIOCEXCL 0x2000740dU
#define TIOCNXCL 0x2000740eU
#define TIOCSCTTY 0x20007461U
#define TIOCGPGRP 0x40047477UL
#define TIOCSPGRP 0x80047476UL
#define TIOCOUTQ 0x40047473UL
#define TIOCSTI 0x80017472UL
#define TIOCMGET 1074033770UL
#define TIOCMBIS 0x8004746cUL
#define TIOCMBIC 0x8004746bUL
#define TIOCMSET 0x8004746dUL
#define FIONREAD 0x4004667fUL
#define TIOCPKT 2147775600UL
#define FIONBIO 2147772030UL
#define TIOCNOTTY 0x20007471U
#define TIOCSBRK 0x2000747bU
#define TIOCCBRK 536900730U
#define FIONCLEX 0x20006602U
#define FIOCLEX 0x20006601U
#define FIOASYNC 0x8004667dUL
#define SIOCGIFCONF 3222038820UL
#define SIOCGIFFLAGS 0xc0206911UL
#define SIOCSIFFLAGS 0x80206910UL
#define SIOCGIFADDR 0xc0206921UL
#define SIOCGIFNETMASK 0xc0206925UL
#define SIOCGIFMTU 0xc0206933UL

int ioctl(int, unsigned long, ...);
#endif
