/* Sockets, and the names of interfaces. */
#include "internal.h"
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>

int socket(int family, int type, int protocol) {
  return checked(sys(socket, family, type, protocol));
}
int socketpair(int family, int type, int protocol, int ends[2]) {
  return checked(sys(socketpair, family, type, protocol, ends));
}
int bind(int fd, const struct sockaddr *address, socklen_t size) {
  return checked(sys(bind, fd, address, size));
}
int listen(int fd, int backlog) { return checked(sys(listen, fd, backlog)); }
int connect(int fd, const struct sockaddr *address, socklen_t size) {
  return checked(sys_wait(connect, fd, address, size));
}
int accept4(int fd, struct sockaddr *address, socklen_t *size, int flags) {
  return checked(sys_wait(accept4, fd, address, size, flags));
}
int accept(int fd, struct sockaddr *address, socklen_t *size) {
  return accept4(fd, address, size, 0);
}
int shutdown(int fd, int how) { return checked(sys(shutdown, fd, how)); }
int getsockname(int fd, struct sockaddr *address, socklen_t *size) {
  return checked(sys(getsockname, fd, address, size));
}
int getpeername(int fd, struct sockaddr *address, socklen_t *size) {
  return checked(sys(getpeername, fd, address, size));
}
int getsockopt(int fd, int level, int name, void *value, socklen_t *size) {
  return checked(sys(getsockopt, fd, level, name, value, size));
}
int setsockopt(int fd, int level, int name, const void *value, socklen_t size) {
  return checked(sys(setsockopt, fd, level, name, value, size));
}

ssize_t sendto(int fd, const void *data, size_t size, int flags, const struct sockaddr *address,
               socklen_t address_size) {
  return checked(sys_wait(sendto, fd, data, size, flags, address, address_size));
}
ssize_t recvfrom(int fd, void *data, size_t size, int flags, struct sockaddr *address,
                 socklen_t *address_size) {
  return checked(sys_wait(recvfrom, fd, data, size, flags, address, address_size));
}
ssize_t send(int fd, const void *data, size_t size, int flags) {
  return sendto(fd, data, size, flags, NULL, 0);
}
ssize_t recv(int fd, void *data, size_t size, int flags) {
  return recvfrom(fd, data, size, flags, NULL, NULL);
}
ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
  return checked(sys_wait(sendmsg, fd, message, flags));
}
ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
  return checked(sys_wait(recvmsg, fd, message, flags));
}
int sendmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags) {
  return checked(sys_wait(sendmmsg, fd, messages, count, flags));
}
int recvmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags,
             struct timespec *timeout) {
  return checked(sys_wait(recvmmsg, fd, messages, count, flags, timeout));
}

int sockatmark(int fd) {
  enum { SIOCATMARK = 0x8905 };
  int at_mark;
  return checked(sys(ioctl, fd, SIOCATMARK, &at_mark)) ? -1 : at_mark;
}

struct cmsghdr *__cmsg_nxthdr(struct msghdr *message, struct cmsghdr *header) {
  size_t left = (char *)message->msg_control + message->msg_controllen - (char *)header;
  if (header->cmsg_len < sizeof *header || header->cmsg_len > left ||
      CMSG_SPACE(header->cmsg_len) > left)
    return NULL;
  return (struct cmsghdr *)((char *)header + CMSG_ALIGN(header->cmsg_len));
}

static bool query_interface(unsigned long request, struct ifreq *interface) {
  int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (fd < 0) return false;
  bool ok = !checked(sys(ioctl, fd, request, interface));
  sys(close, fd);
  return ok;
}

unsigned if_nametoindex(const char *name) {
  struct ifreq interface = {0};
  if (strlcpy(interface.ifr_name, name, IFNAMSIZ) >= IFNAMSIZ) return errno = ENODEV, 0;
  return query_interface(SIOCGIFINDEX, &interface) ? interface.ifr_ifindex : 0;
}

char *if_indextoname(unsigned index, char *name) {
  struct ifreq interface = {.ifr_ifindex = index};
  if (query_interface(SIOCGIFNAME, &interface)) return strcpy(name, interface.ifr_name);
  return fail_null(errno == ENODEV ? ENXIO : errno);
}
