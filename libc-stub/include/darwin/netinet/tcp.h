/* The options of TCP (POSIX). */
#ifndef _NETINET_TCP_H
#define _NETINET_TCP_H
#define TCP_NODELAY 1
#define TCP_MAXSEG 2
#define TCP_KEEPINTVL 257
#define TCP_KEEPCNT 258
#define TCP_FASTOPEN 261
#define TCP_NOTSENT_LOWAT 513
#define TCP_KEEPALIVE 16
#endif
