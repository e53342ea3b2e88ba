/* getaddrinfo and getnameinfo. */
#include "net/resolver.h"
#include <arpa/inet.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>

struct endpoint {
  int type, protocol, port;
};

/* Returns how many there are, or an error. */
static int find_endpoints(const char *service, const struct addrinfo *hints,
                          struct endpoint found[3]) {
  static const struct endpoint kinds[] = {
      {SOCK_STREAM, IPPROTO_TCP, 0}, {SOCK_DGRAM, IPPROTO_UDP, 0}, {SOCK_RAW, 0, 0}};
  bool is_numeric = !service || !service[strspn(service, "0123456789")], any_kind = false;
  if (!is_numeric && hints->ai_flags & AI_NUMERICSERV) return EAI_NONAME;
  u64 number = service && is_numeric ? strtoul(service, NULL, 10) : 0;
  int count = 0;
  for (const struct endpoint *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
    bool is_raw = kind->type == SOCK_RAW;
    if ((hints->ai_socktype && hints->ai_socktype != kind->type) ||
        (hints->ai_protocol && (is_raw ? any_kind : hints->ai_protocol != kind->protocol)))
      continue;
    any_kind = true;
    int port = is_numeric ? (number > 65535 ? -1 : (int)number)
               : is_raw   ? -1
                          : __find_service(service, 0, kind->type == SOCK_STREAM ? "tcp" : "udp",
                                           &(struct record){0});
    if (port >= 0)
      found[count++] =
          (struct endpoint){kind->type, is_raw ? hints->ai_protocol : kind->protocol, port};
  }
  return count ? count : any_kind ? EAI_SERVICE : EAI_SOCKTYPE;
}

/* Connecting a datagram socket sends nothing; it only asks the kernel for a route. */
static bool is_reachable(union address address) {
  address.v4.sin_port = htons(9);
  long fd = sys(socket, address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  bool reachable = fd >= 0 && !sys(connect, fd, &address, address_size(&address));
  if (fd >= 0) sys(close, fd);
  return reachable;
}

/* The gist of RFC 6724: what can be reached comes first, and among that IPv6. With `prune`, what
 * cannot is dropped if anything else is left. */
static void rank(struct host *host, bool prune) {
  union address unsorted[MAX_ADDRESSES];
  int ranks[MAX_ADDRESSES];
  size_t count = host->count;
  for (size_t i = 0; i < count; i++)
    unsorted[i] = host->addresses[i],
    ranks[i] = !is_reachable(unsorted[i]) ? 2 : unsorted[i].any.sa_family == AF_INET;
  host->count = 0;
  for (int wanted = 0; wanted < (prune && host->count ? 2 : 3); wanted++)
    for (size_t i = 0; i < count; i++)
      if (ranks[i] == wanted) host->addresses[host->count++] = unsorted[i];
}

/* Keeps the addresses of the family, turning IPv4 into IPv6 if the flags ask for it. */
static void restrict_family(struct host *host, int family, int flags) {
  bool maps = family == AF_INET6 && flags & AI_V4MAPPED;
  for (size_t i = 0; i < host->count; i++)
    maps &= flags & AI_ALL || host->addresses[i].any.sa_family == AF_INET;
  size_t kept = 0;
  for (size_t i = 0; i < host->count; i++) {
    union address address = host->addresses[i];
    if (maps && address.any.sa_family == AF_INET)
      address.v6 = (struct sockaddr_in6){
          .sin6_family = AF_INET6,
          .sin6_addr.s6_addr32 = {0, 0, htonl(0xffff), address.v4.sin_addr.s_addr}};
    if (family == AF_UNSPEC || family == address.any.sa_family) host->addresses[kept++] = address;
  }
  host->count = kept;
}

static int find_addresses(const char *name, int family, int flags, struct host *host) {
  if (!name) {
    __parse_address(flags & AI_PASSIVE ? "0.0.0.0" : "127.0.0.1", &host->addresses[0]);
    __parse_address(flags & AI_PASSIVE ? "::" : "::1", &host->addresses[1]);
    host->count = 2, flags &= ~AI_V4MAPPED;
  } else if ((host->count = __parse_address(name, host->addresses))) {
    strlcpy(host->name, name, NAME_SIZE);
  } else {
    int error =
        flags & AI_NUMERICHOST
            ? EAI_NONAME
            : __host_by_name(name, family == AF_INET6 && flags & AI_V4MAPPED ? AF_UNSPEC : family,
                             host);
    if (error) return error;
  }
  restrict_family(host, family, flags);
  if (host->count > 1 && (name || !(flags & AI_PASSIVE))) rank(host, flags & AI_ADDRCONFIG);
  return host->count ? 0 : EAI_ADDRFAMILY;
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **result) {
  static const struct addrinfo no_hints = {.ai_flags = AI_V4MAPPED | AI_ADDRCONFIG};
  if (!hints) hints = &no_hints;
  int flags = hints->ai_flags, family = hints->ai_family;
  if (!name && !service) return EAI_NONAME;
  if (flags & ~(AI_PASSIVE | AI_CANONNAME | AI_NUMERICHOST | AI_V4MAPPED | AI_ALL | AI_ADDRCONFIG |
                AI_NUMERICSERV) ||
      (flags & AI_CANONNAME && !name))
    return EAI_BADFLAGS;
  if (family != AF_UNSPEC && family != AF_INET && family != AF_INET6) return EAI_FAMILY;
  struct endpoint endpoints[3];
  struct host host;
  int kinds = find_endpoints(service, hints, endpoints),
      error = kinds < 0 ? kinds : find_addresses(name, family, flags, &host);
  if (error) return error;

  // Each entry is one block, because callers may free any tail of the list.
  struct addrinfo *list = NULL;
  for (size_t i = host.count * kinds; i--;) {
    bool is_named = !i && flags & AI_CANONNAME;
    struct {
      struct addrinfo info;
      union address address;
      char name[];
    } *entry = malloc(sizeof *entry + (is_named ? NAME_SIZE : 0));
    if (!entry) return freeaddrinfo(list), EAI_MEMORY;
    const struct endpoint *endpoint = &endpoints[i % kinds];
    entry->address = host.addresses[i / kinds];
    entry->address.v4.sin_port = htons(endpoint->port);
    entry->info = (struct addrinfo){flags,
                                    entry->address.any.sa_family,
                                    endpoint->type,
                                    endpoint->protocol,
                                    address_size(&entry->address),
                                    &entry->address.any,
                                    is_named ? strcpy(entry->name, host.name) : NULL,
                                    list};
    list = &entry->info;
  }
  *result = list;
  return 0;
}

void freeaddrinfo(struct addrinfo *list) {
  for (struct addrinfo *next; list; list = next) next = list->ai_next, free(list);
}

static int describe_host(const union address *address, int flags, char text[NAME_SIZE]) {
  int error = flags & NI_NUMERICHOST ? EAI_NONAME : __name_by_address(address, text);
  if (!error && flags & NI_NOFQDN) text[strcspn(text, ".")] = 0;
  if (!error || flags & NI_NAMEREQD) return error;
  inet_ntop(address->any.sa_family, raw_bytes(address), text, NAME_SIZE);
  if (address->any.sa_family == AF_INET6 && address->v6.sin6_scope_id) {
    char *scope = stpcpy(strchr(text, 0), "%");
    if (!IN6_IS_ADDR_LINKLOCAL(&address->v6.sin6_addr) ||
        !if_indextoname(address->v6.sin6_scope_id, scope))
      sprintf(scope, "%u", address->v6.sin6_scope_id);
  }
  return 0;
}

int getnameinfo(const struct sockaddr *generic, socklen_t size, char *host, socklen_t host_size,
                char *service, socklen_t service_size, int flags) {
  const union address *address = (const union address *)generic;
  if (size < sizeof address->v4 ||
      (generic->sa_family != AF_INET && generic->sa_family != AF_INET6) ||
      size < address_size(address))
    return EAI_FAMILY;
  if (host && host_size) {
    char text[NAME_SIZE];
    int error = describe_host(address, flags, text);
    if (error || strlcpy(host, text, host_size) >= host_size) return error ? error : EAI_OVERFLOW;
  }
  if (!service || !service_size) return 0;
  struct record record;
  int port = ntohs(address->v4.sin_port);
  bool is_named = !(flags & NI_NUMERICSERV) &&
                  __find_service(NULL, port, flags & NI_DGRAM ? "udp" : "tcp", &record) >= 0;
  size_t length = is_named ? strlcpy(service, record.fields[0], service_size)
                           : (size_t)snprintf(service, service_size, "%d", port);
  return length < service_size ? 0 : EAI_OVERFLOW;
}

const char *gai_strerror(int error) {
  switch (error) {
  case EAI_BADFLAGS: return "Bad value for ai_flags";
  case EAI_NONAME: return "Name or service not known";
  case EAI_AGAIN: return "Temporary failure in name resolution";
  case EAI_FAIL: return "Non-recoverable failure in name resolution";
  case EAI_NODATA: return "No address associated with hostname";
  case EAI_FAMILY: return "ai_family not supported";
  case EAI_SOCKTYPE: return "ai_socktype not supported";
  case EAI_SERVICE: return "Service not known for this socket type";
  case EAI_ADDRFAMILY: return "No address in this family";
  case EAI_MEMORY: return "Out of memory";
  case EAI_SYSTEM: return "System error";
  case EAI_OVERFLOW: return "Buffer too small";
  default: return "Unknown error";
  }
}
