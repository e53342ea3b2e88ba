/* Looking up hosts and services, for the library's own use. Errors are EAI_ codes. */
#pragma once
#include "internal.h"
#include <netdb.h>
#include <stdio.h>

enum { MAX_ADDRESSES = 48, NAME_SIZE = 256, MAX_FIELDS = 32 };

union address {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
};

ALWAYS_INLINE socklen_t address_size(const union address *address) {
  return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}
ALWAYS_INLINE size_t raw_size(int family) { return family == AF_INET ? 4 : 16; }
ALWAYS_INLINE u8 *raw_bytes(const union address *address) {
  return address->any.sa_family == AF_INET ? (u8 *)&address->v4.sin_addr
                                           : (u8 *)&address->v6.sin6_addr;
}

struct host {
  char name[NAME_SIZE];
  size_t count;
  union address addresses[MAX_ADDRESSES];
};

/* A line of a file such as /etc/hosts, split at white space and without its comment. */
struct record {
  char line[1024], *fields[MAX_FIELDS + 1];
};
/* Reads the next line with at least two fields. At the end it closes the file, which may be null,
 * and returns false. */
bool __next_record(FILE *, struct record *);

bool __parse_address(const char *text, union address *);
/* Asks /etc/hosts, then DNS. `family` may be AF_UNSPEC. */
int __host_by_name(const char *name, int family, struct host *);
int __name_by_address(const union address *, char name[NAME_SIZE]);
int __dns_by_name(const char *name, int family, struct host *);
int __dns_by_address(const union address *, char name[NAME_SIZE]);

/* Finds a service by name or, if that is null, by port; `protocol` may be null. Returns the port,
 * or -1. Field 1 of the record becomes the protocol. */
int __find_service(const char *name, int port, const char *protocol, struct record *);
