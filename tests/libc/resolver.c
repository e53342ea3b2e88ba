/* Looks names up through a DNS server of its own. It is linked with --wrap=fopen and
 * --wrap=connect, so that the library reads etc/ in the working directory and can reach no socket
 * but this program's. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include "../programs/check.h"

enum { A = 1, CNAME = 5, PTR = 12, AAAA = 28, HEADER = 12 };
static int datagrams, streams;

/* Appends a record whose owner is the name at offset `owner`. */
static int add(char *message, int size, int owner, int type, const char *data, int length) {
  message[7]++;
  memcpy(mempcpy(message + size, (char[]){0xc0, owner, 0, type, 0, 1, 0, 0, 0, 9, 0, length}, 12),
         data, length);
  return size + 12 + length;
}

/* Turns the query into its reply. */
static int answer(char *message, int size, int over_tcp) {
  const char *name = message + HEADER;
  int type = message[size - 3];
  message[2] |= 0x80;
  if (!strcmp(name, "\3www\4test")) {
    int alias = size + 12;
    size = add(message, size, HEADER, CNAME, "\4real\4test", 11);
    return type == A ? add(message, size, alias, A, "\177\0\0\7", 4) : size;
  }
  if (!strcmp(name, "\3big\4test") && !over_tcp) return message[2] |= 2, size;
  if (!strcmp(name, "\3big\4test"))
    return add(message, size, HEADER, AAAA, (const char *)&in6addr_loopback, 16);
  if (!strcmp(name, "\4loop\4test")) return add(message, size, size, A, "\177\0\0\7", 4);
  if (!strcmp(name, "\6broken\4test")) return message[3] = 2, size;
  if (type == PTR)
    return add(message, size, HEADER, PTR, name[1] == '7' ? "\4real\4test" : "\4$(x)\4test", 11);
  return message[3] = 3, size;
}

static void *serve(void *unused) {
  for (struct pollfd waiting[] = {{datagrams, POLLIN}, {streams, POLLIN}}; poll(waiting, 2, -1);) {
    char message[512];
    struct sockaddr client;
    socklen_t client_size = sizeof client;
    if (waiting[0].revents) {
      int size = answer(message,
                        recvfrom(datagrams, message, sizeof message, 0, &client, &client_size), 0);
      // First a reply with the wrong id, which must be ignored.
      message[0] ^= 1, sendto(datagrams, message, HEADER + strlen(message + HEADER) + 5, 0, &client,
                              client_size);
      message[0] ^= 1, sendto(datagrams, message, size, 0, &client, client_size);
    } else {
      int connection = accept(streams, NULL, NULL);
      recv(connection, message, 2, MSG_WAITALL);
      message[1] = answer(message + 2, recv(connection, message + 2, message[1], MSG_WAITALL), 1);
      send(connection, message, message[1] + 2, 0);
      close(connection);
    }
  }
  return NULL;
}

static void expect(const char *name, int family, int error, const char *address,
                   const char *canonical) {
  struct addrinfo hints = {.ai_flags = AI_CANONNAME | AI_V4MAPPED, .ai_family = family}, *found;
  char host[64], service[16];
  CHECK(getaddrinfo(name, "web", &hints, &found) == error);
  if (error) return;
  CHECK(!getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host, service, sizeof service,
                     NI_NUMERICHOST));
  CHECK(!strcmp(host, address) && !strcmp(found->ai_canonname, canonical) &&
        !strcmp(service, "http") && !found->ai_next);
  freeaddrinfo(found);
}

FILE *__real_fopen(const char *path, const char *mode);
int __real_connect(int fd, const struct sockaddr *address, socklen_t size);

FILE *__wrap_fopen(const char *path, const char *mode) { return __real_fopen(path + 1, mode); }

/* Port 53 of 127.0.0.1 stands for the server; every other address refuses. */
int __wrap_connect(int fd, const struct sockaddr_in *address, socklen_t size) {
  if (address->sin_addr.s_addr != htonl(INADDR_LOOPBACK) || address->sin_port != htons(53))
    return errno = ECONNREFUSED, -1;
  struct sockaddr server;
  int type;
  CHECK(!getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}));
  CHECK(!getsockname(type == SOCK_STREAM ? streams : datagrams, &server, &size));
  return __real_connect(fd, &server, size);
}

int main(void) {
  struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  datagrams = socket(AF_INET, SOCK_DGRAM, 0), streams = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(!bind(datagrams, (void *)&address, sizeof address) &&
        !bind(streams, (void *)&address, sizeof address) && !listen(streams, 1));
  CHECK(!pthread_create(&(pthread_t){0}, NULL, serve, NULL));

  expect("ALIAS", AF_UNSPEC, 0, "127.0.0.9", "listed");
  expect("localhost", AF_INET, 0, "127.0.0.1", "localhost");
  expect("www.test.", AF_UNSPEC, 0, "127.0.0.7", "real.test");
  expect("www", AF_INET6, 0, "::ffff:127.0.0.7", "real.test");
  expect("big.test", AF_UNSPEC, 0, "::1", "big.test");
  expect("absent", AF_UNSPEC, EAI_NONAME, NULL, NULL);
  expect("a..b", AF_UNSPEC, EAI_NONAME, NULL, NULL);
  expect("loop.test", AF_INET, EAI_NODATA, NULL, NULL);
  expect("broken.test", AF_INET, EAI_AGAIN, NULL, NULL);
  CHECK(!strcmp(gethostbyaddr("\177\0\0\7", 4, AF_INET)->h_name, "real.test") &&
        !strcmp(gethostbyaddr("\177\0\0\11", 4, AF_INET)->h_name, "listed"));
  CHECK(!gethostbyaddr("\177\0\0\10", 4, AF_INET) && h_errno == HOST_NOT_FOUND &&
        gethostbyname("www")->h_addr[3] == 7);
}
