/* The names of hosts and services (POSIX). */
#ifndef _NETDB_H
#define _NETDB_H
#include <netinet/in.h>
struct addrinfo {
  int ai_flags, ai_family, ai_socktype, ai_protocol;
  socklen_t ai_addrlen;
  char *ai_canonname;
  struct sockaddr *ai_addr;
  struct addrinfo *ai_next;
};
struct hostent {
  char *h_name, **h_aliases;
  int h_addrtype, h_length;
  char **h_addr_list;
};
#define h_addr h_addr_list[0]
struct servent {
  char *s_name, **s_aliases;
  int s_port;
  char *s_proto;
};
struct protoent {
  char *p_name, **p_aliases;
  int p_proto;
};
extern int h_errno;
#define AI_PASSIVE 1
#define AI_CANONNAME 2
#define AI_NUMERICHOST 4
#define AI_V4MAPPED 0x800
#define AI_ALL 0x100
#define AI_ADDRCONFIG 0x400
#define AI_NUMERICSERV 0x1000
#define NI_NUMERICHOST 2
#define NI_NUMERICSERV 8
#define NI_NOFQDN 1
#define NI_NAMEREQD 4
#define NI_DGRAM 16
#define NI_MAXHOST 1025
#define NI_MAXSERV 32
#define EAI_BADFLAGS 3
#define EAI_NONAME 8
#define EAI_AGAIN 2
#define EAI_FAIL 4
#define EAI_NODATA 7
#define EAI_FAMILY 5
#define EAI_SOCKTYPE 10
#define EAI_SERVICE 9
#define EAI_ADDRFAMILY 1
#define EAI_MEMORY 6
#define EAI_SYSTEM 11
#define EAI_OVERFLOW 14
#define HOST_NOT_FOUND 1
#define TRY_AGAIN 2
#define NO_RECOVERY 3
#define NO_DATA 4
#define NO_ADDRESS 4

int getaddrinfo(const char *, const char *, const struct addrinfo *, struct addrinfo **);
void freeaddrinfo(struct addrinfo *);
void herror(const char *);
int getnameinfo(const struct sockaddr *, socklen_t, char *, socklen_t, char *, socklen_t, int);
const char *gai_strerror(int);
const char *hstrerror(int);
struct hostent *gethostbyname(const char *);
struct hostent *gethostbyname2(const char *, int);
struct hostent *gethostbyaddr(const void *, socklen_t, int);
struct servent *getservbyname(const char *, const char *);
struct servent *getservbyport(int, const char *);
struct protoent *getprotobyname(const char *);
struct protoent *getprotobynumber(int);
#endif
