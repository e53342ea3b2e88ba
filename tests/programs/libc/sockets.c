// not: dotnet
/* Addresses as text, and sockets on the loopback interface. No name is looked up. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>
#include "check.h"

static int prints_as(const char *text, const char *expected) {
  char bytes[16], result[INET6_ADDRSTRLEN];
  int family = strchr(text, ':') ? AF_INET6 : AF_INET;
  return inet_pton(family, text, bytes)
             ? expected && !strcmp(inet_ntop(family, bytes, result, sizeof result), expected)
             : !expected;
}

static void addresses(void) {
  CHECK(prints_as("1.2.3.255", "1.2.3.255") && prints_as("::", "::") &&
        prints_as("0:0::1", "::1") && prints_as("A::", "a::"));
  CHECK(prints_as("1:0:0:2:0:0:0:3", "1:0:0:2::3") &&
        prints_as("1:0:2:3:4:5:6:7", "1:0:2:3:4:5:6:7") &&
        prints_as("::ffff:102:304", "::ffff:1.2.3.4"));
  for (const char *const *bad =
           (const char *[]){"1.2.3", "1.2.3.256", "01.2.3.4", ":1", "1:", "1::2::3",
                            ":::", "12345::", "1:2:3:4:5:6:7", "1:2:3:4::5:6:7:8", NULL};
       *bad; bad++)
    CHECK(prints_as(*bad, NULL));
  CHECK(inet_addr("0x7f.1") == htonl(INADDR_LOOPBACK) && inet_addr("1.2.3.4.5") == INADDR_NONE);
}

static void passes_a_descriptor(void) {
  int ends[2];
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
  struct msghdr message = {.msg_iov = &(struct iovec){(char[]){'x'}, 1},
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
  struct cmsghdr *header = CMSG_FIRSTHDR(&message);
  *header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
  *(int *)CMSG_DATA(header) = 1;
  CHECK(!socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) && sendmsg(ends[0], &message, 0) == 1 &&
        recvmsg(ends[1], &message, 0) == 1);
  CHECK(*(int *)CMSG_DATA(header) > ends[1] && !CMSG_NXTHDR(&message, header));
}

int main(void) {
  addresses();
  passes_a_descriptor();

  struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM}, *found;
  CHECK(getaddrinfo("not numeric", "0", &hints, &found) == EAI_NONAME &&
        getaddrinfo("::1", "no such service", &hints, &found) == EAI_SERVICE);
  CHECK(!getaddrinfo("127.0.0.1", "0", &hints, &found) && found->ai_protocol == IPPROTO_TCP &&
        !found->ai_next);
  int listener = socket(found->ai_family, found->ai_socktype, 0),
      client = socket(AF_INET, SOCK_STREAM, 0);
  char host[32], port[8], text[8] = "";
  CHECK(!bind(listener, found->ai_addr, found->ai_addrlen) && !listen(listener, 1) &&
        !getsockname(listener, found->ai_addr, &found->ai_addrlen));
  CHECK(!getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host, port, sizeof port,
                     NI_NUMERICHOST | NI_NUMERICSERV));
  freeaddrinfo(found);
  CHECK(!strcmp(host, "127.0.0.1") && !getaddrinfo(host, port, &hints, &found) &&
        !connect(client, found->ai_addr, found->ai_addrlen));
  CHECK(poll(&(struct pollfd){listener, POLLIN}, 1, -1) == 1);

  int server = accept(listener, NULL, NULL), watcher = epoll_create1(0);
  struct epoll_event event = {EPOLLIN, {.u64 = 1UL << 40}};
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(server, &readable);
  CHECK(select(server + 1, &readable, NULL, NULL, &(struct timeval){0, 100}) == 0 &&
        !FD_ISSET(server, &readable));
  CHECK(!epoll_ctl(watcher, EPOLL_CTL_ADD, server, &event) && send(client, "hello", 5, 0) == 5);
  CHECK(epoll_wait(watcher, &event, 1, -1) == 1 && event.data.u64 == 1UL << 40 &&
        recv(server, text, 7, 0) == 5 && !strcmp(text, "hello"));
}
