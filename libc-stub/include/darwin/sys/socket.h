/* Sockets (POSIX). */
#ifndef _SYS_SOCKET_H
#define _SYS_SOCKET_H
#include <sys/types.h>
#include <sys/uio.h>
typedef unsigned char sa_family_t;
typedef unsigned socklen_t;
struct sockaddr {
  unsigned char sa_len;
  sa_family_t sa_family;
  char sa_data[14];
};
struct sockaddr_storage {
  unsigned char ss_len;
  sa_family_t ss_family;
  char __first[6];
  long long __alignment;
  char __rest[112];
};
struct linger {
  int l_onoff, l_linger;
};
struct msghdr {
  void *msg_name;
  socklen_t msg_namelen;
  struct iovec *msg_iov;
  int msg_iovlen;
  void *msg_control;
  socklen_t msg_controllen;
  int msg_flags;
};
struct cmsghdr {
  socklen_t cmsg_len;
  int cmsg_level, cmsg_type;
};
#define CMSG_DATA(header) ((unsigned char *)(header) + sizeof(struct cmsghdr))
#define CMSG_LEN(size) (sizeof(struct cmsghdr) + (size))
#define CMSG_SPACE(size) CMSG_LEN(((size) + 3) & ~(size_t)3)
#define __CMSG_AT(message, offset)                                                                 \
  ((offset) + sizeof(struct cmsghdr) <= (message)->msg_controllen                                  \
       ? (struct cmsghdr *)((char *)(message)->msg_control + (offset))                             \
       : (struct cmsghdr *)0)
#define CMSG_FIRSTHDR(message) __CMSG_AT(message, 0)
#define CMSG_NXTHDR(message, header)                                                               \
  __CMSG_AT(message,                                                                               \
            (char *)(header) - (char *)(message)->msg_control + (((header)->cmsg_len + 3) & ~3U))
#define AF_UNSPEC 0
#define AF_UNIX 1
#define AF_LOCAL 1
#define AF_INET 2
#define AF_INET6 30
#define AF_MAX 41
#define PF_UNSPEC 0
#define PF_UNIX 1
#define PF_LOCAL 1
#define PF_INET 2
#define PF_INET6 30
#define SOCK_STREAM 1
#define SOCK_DGRAM 2
#define SOCK_RAW 3
#define SOCK_RDM 4
#define SOCK_SEQPACKET 5
#define SOL_SOCKET 0xffff
#define SOMAXCONN 128
#define SHUT_RD 0
#define SHUT_WR 1
#define SHUT_RDWR 2
#define SCM_RIGHTS 1
#define SCM_TIMESTAMP 2
#define SO_DEBUG 1
#define SO_REUSEADDR 4
#define SO_TYPE 0x1008
#define SO_ERROR 0x1007
#define SO_DONTROUTE 16
#define SO_BROADCAST 32
#define SO_SNDBUF 0x1001
#define SO_RCVBUF 0x1002
#define SO_KEEPALIVE 8
#define SO_OOBINLINE 0x100
#define SO_LINGER 128
#define SO_REUSEPORT 0x200
#define SO_RCVLOWAT 4100
#define SO_SNDLOWAT 0x1003
#define SO_RCVTIMEO 0x1006
#define SO_SNDTIMEO 0x1005
#define SO_BINDTODEVICE 0x1134
#define SO_TIMESTAMP 0x400
#define SO_ACCEPTCONN 2
#define MSG_OOB 1
#define MSG_PEEK 2
#define MSG_DONTROUTE 4
#define MSG_CTRUNC 32
#define MSG_TRUNC 16
#define MSG_DONTWAIT 128
#define MSG_EOR 8
#define MSG_WAITALL 64
#define MSG_NOSIGNAL 0x80000
#define SO_NOSIGPIPE 4130

int socket(int, int, int);
int socketpair(int, int, int, int *);
int listen(int, int);
int shutdown(int, int);
int bind(int, const struct sockaddr *, socklen_t);
int connect(int, const struct sockaddr *, socklen_t);
int accept(int, struct sockaddr *, socklen_t *);
int sockatmark(int);
int getsockname(int, struct sockaddr *, socklen_t *);
int getpeername(int, struct sockaddr *, socklen_t *);
int getsockopt(int, int, int, void *, socklen_t *);
int setsockopt(int, int, int, const void *, socklen_t);
ssize_t send(int, const void *, size_t, int);
ssize_t recv(int, void *, size_t, int);
ssize_t sendto(int, const void *, size_t, int, const struct sockaddr *, socklen_t);
ssize_t recvfrom(int, void *, size_t, int, struct sockaddr *, socklen_t *);
ssize_t sendmsg(int, const struct msghdr *, int);
ssize_t recvmsg(int, struct msghdr *, int);
#endif
