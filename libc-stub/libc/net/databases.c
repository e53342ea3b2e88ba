/* /etc/hosts, /etc/services and /etc/protocols, and the older functions that read them. */
#include "net/resolver.h"
#include <arpa/inet.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>

bool __next_record(FILE *file, struct record *record) {
  while (file && fgets(record->line, sizeof record->line, file)) {
    if (!strchr(record->line, '\n'))
      for (int c = 0; c != '\n' && c != EOF;) c = getc(file);
    char *rest = record->line;
    rest[strcspn(rest, "#")] = 0;
    size_t count = 0;
    while (count < MAX_FIELDS && (record->fields[count] = strtok_r(NULL, " \t\r\n", &rest)))
      count++;
    record->fields[count] = NULL;
    if (count >= 2) return true;
  }
  if (file) fclose(file);
  return false;
}

/* Whether any field but the `skipped` one is this name. */
static bool is_named(const struct record *record, size_t skipped, const char *name) {
  for (size_t i = 0; record->fields[i]; i++)
    if (i != skipped && !strcasecmp(record->fields[i], name)) return true;
  return false;
}

bool __parse_address(const char *text, union address *address) {
  *address = (union address){.v6 = {.sin6_family = AF_INET}};
  if (!strpbrk(text, " \t\n") && inet_aton(text, &address->v4.sin_addr)) return true;
  char plain[INET6_ADDRSTRLEN + 1] = "", *end;
  const char *scope = strchrnul(text, '%');
  address->any.sa_family = AF_INET6;
  if (inet_pton(AF_INET6, strncat(plain, text, min_size(scope - text, sizeof plain - 1)),
                &address->v6.sin6_addr) != 1)
    return false;
  if (!*scope++) return true;
  address->v6.sin6_scope_id = strtoul(scope, &end, 10);
  return (end != scope && !*end) || (address->v6.sin6_scope_id = if_nametoindex(scope));
}

static void add_address(struct host *host, const char *text, int family, const char *name) {
  union address *next = &host->addresses[host->count];
  if (host->count == MAX_ADDRESSES || !__parse_address(text, next) ||
      (family != AF_UNSPEC && family != next->any.sa_family))
    return;
  if (!host->count++) strlcpy(host->name, name, NAME_SIZE);
}

int __host_by_name(const char *name, int family, struct host *host) {
  struct record record;
  host->count = 0;
  for (FILE *file = fopen("/etc/hosts", "re"); __next_record(file, &record);)
    if (is_named(&record, 0, name)) add_address(host, record.fields[0], family, record.fields[1]);
  // RFC 6761: this name is never for DNS to answer.
  if (!host->count && !strcasecmp(name, "localhost"))
    add_address(host, "127.0.0.1", family, name), add_address(host, "::1", family, name);
  return host->count ? 0 : __dns_by_name(name, family, host);
}

int __name_by_address(const union address *address, char name[NAME_SIZE]) {
  struct record record;
  union address listed;
  int family = address->any.sa_family;
  for (FILE *file = fopen("/etc/hosts", "re"); __next_record(file, &record);) {
    if (!__parse_address(record.fields[0], &listed) || listed.any.sa_family != family ||
        memcmp(raw_bytes(&listed), raw_bytes(address), raw_size(family)))
      continue;
    strlcpy(name, record.fields[1], NAME_SIZE);
    return fclose(file), 0;
  }
  return __dns_by_address(address, name);
}

/* Both files give a name, a number with an optional "/protocol", and aliases. */
static int find_numbered(const char *path, const char *name, int wanted, const char *protocol,
                         struct record *record) {
  for (FILE *file = fopen(path, "re"); __next_record(file, record);) {
    int number = strtol(record->fields[1], &record->fields[1], 10);
    record->fields[1] += *record->fields[1] == '/';
    if ((name ? is_named(record, 1, name) : number == wanted) &&
        (!protocol || !strcmp(record->fields[1], protocol)))
      return fclose(file), number;
  }
  return -1;
}

int __find_service(const char *name, int port, const char *protocol, struct record *record) {
  return find_numbered("/etc/services", name, port, protocol, record);
}

static struct servent *service_entry(const char *name, int port, const char *protocol) {
  static struct record record;
  static struct servent entry;
  if ((port = __find_service(name, port, protocol, &record)) < 0) return NULL;
  entry = (struct servent){record.fields[0], record.fields + 2, htons(port), record.fields[1]};
  return &entry;
}

struct servent *getservbyname(const char *name, const char *protocol) {
  return service_entry(name, 0, protocol);
}
struct servent *getservbyport(int port, const char *protocol) {
  return service_entry(NULL, ntohs(port), protocol);
}

static struct protoent *protocol_entry(const char *name, int number) {
  static struct record record;
  static struct protoent entry;
  if ((number = find_numbered("/etc/protocols", name, number, NULL, &record)) < 0) return NULL;
  entry = (struct protoent){record.fields[0], record.fields + 2, number};
  return &entry;
}

struct protoent *getprotobyname(const char *name) { return protocol_entry(name, 0); }
struct protoent *getprotobynumber(int number) { return protocol_entry(NULL, number); }

int *__h_errno_location(void) {
  static _Thread_local int host_error;
  return &host_error;
}

static struct host last_host;

static struct hostent *host_entry(int error, int family) {
  static char *list[MAX_ADDRESSES + 1], *no_aliases[1];
  static struct hostent entry;
  if (error)
    return h_errno = error == EAI_NONAME   ? HOST_NOT_FOUND
                     : error == EAI_AGAIN  ? TRY_AGAIN
                     : error == EAI_NODATA ? NO_DATA
                                           : NO_RECOVERY,
           NULL;
  for (size_t i = 0; i < last_host.count; i++) list[i] = (char *)raw_bytes(&last_host.addresses[i]);
  list[last_host.count] = NULL;
  entry = (struct hostent){last_host.name, no_aliases, family, raw_size(family), list};
  return &entry;
}

struct hostent *gethostbyname2(const char *name, int family) {
  if (family != AF_INET && family != AF_INET6) return host_entry(EAI_FAMILY, family);
  last_host.count = 0;
  add_address(&last_host, name, family, name);
  return host_entry(last_host.count ? 0 : __host_by_name(name, family, &last_host), family);
}

struct hostent *gethostbyname(const char *name) { return gethostbyname2(name, AF_INET); }

struct hostent *gethostbyaddr(const void *bytes, socklen_t size, int family) {
  if ((family != AF_INET && family != AF_INET6) || size != raw_size(family))
    return host_entry(EAI_FAMILY, family);
  union address address = {.v6 = {.sin6_family = family}};
  memcpy(raw_bytes(&address), bytes, size);
  last_host.count = 1, last_host.addresses[0] = address;
  return host_entry(__name_by_address(&address, last_host.name), family);
}

const char *hstrerror(int error) {
  switch (error) {
  case HOST_NOT_FOUND: return "Unknown host";
  case TRY_AGAIN: return "Host name lookup failure";
  case NO_RECOVERY: return "Unknown server error";
  case NO_DATA: return "No address associated with name";
  default: return "Unknown resolver error";
  }
}

void herror(const char *subject) {
  fprintf(stderr, "%s%s%s\n", subject ? subject : "", subject && *subject ? ": " : "",
          hstrerror(h_errno));
}
