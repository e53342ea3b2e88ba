/* Network interfaces. */
#ifndef _NET_IF_H
#define _NET_IF_H
#include <sys/socket.h>
#define IF_NAMESIZE 16
#define IFNAMSIZ 16
#define IFF_UP 0x1
#define IFF_BROADCAST 0x2
#define IFF_LOOPBACK 0x8
#define IFF_POINTOPOINT 0x10
#define IFF_RUNNING 0x40
#define IFF_PROMISC 0x100
#define IFF_MULTICAST 0x1000
struct ifreq {
  char ifr_name[IFNAMSIZ];
  __extension__ union {
    struct sockaddr ifr_addr, ifr_dstaddr, ifr_broadaddr, ifr_netmask, ifr_hwaddr;
    short ifr_flags;
    int ifr_ifindex, ifr_metric, ifr_mtu;
    char *ifr_data;
    long __size[3];
  };
};
struct ifconf {
  int ifc_len;
  __extension__ union {
    char *ifc_buf;
    struct ifreq *ifc_req;
  };
};
unsigned if_nametoindex(const char *);
char *if_indextoname(unsigned, char *);
#endif
