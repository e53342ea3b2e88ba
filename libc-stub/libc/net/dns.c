/* A stub resolver (RFC 1035): asks the servers in /etc/resolv.conf over UDP, and over TCP if the
 * answer was cut short. */
#include "net/resolver.h"
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { TYPE_A = 1, TYPE_CNAME = 5, TYPE_PTR = 12, TYPE_AAAA = 28 };
enum { HEADER_SIZE = 12, MAX_MESSAGE = 65535, NO_SUCH_NAME = 3 };

struct configuration {
  union address servers[3];
  int server_count, dots, timeout, attempts;
  /* Fields from 1 on are the domains to search. */
  struct record search;
};

static void read_option(const char *field, const char *name, int *value, int lowest) {
  if (!strncmp(field, name, strlen(name)))
    *value = max_size(min_size(atoi(field + strlen(name)), 30), lowest);
}

static void configure(struct configuration *settings) {
  *settings = (struct configuration){.dots = 1, .timeout = 5, .attempts = 2};
  struct record record;
  for (FILE *file = fopen("/etc/resolv.conf", "re"); __next_record(file, &record);) {
    char **field = record.fields;
    if (!strcmp(*field, "nameserver") && settings->server_count < (int)COUNT(settings->servers)) {
      settings->server_count +=
          __parse_address(field[1], &settings->servers[settings->server_count]);
    } else if (!strcmp(*field, "search") || !strcmp(*field, "domain")) {
      settings->search = record;
      for (size_t i = 0; field[i]; i++)
        settings->search.fields[i] = settings->search.line + (field[i] - record.line);
    } else if (!strcmp(*field, "options")) {
      while (*++field)
        read_option(*field, "ndots:", &settings->dots, 0),
            read_option(*field, "timeout:", &settings->timeout, 1),
            read_option(*field, "attempts:", &settings->attempts, 1);
    }
  }
  if (!settings->server_count)
    settings->server_count = __parse_address("127.0.0.1", settings->servers);
  for (int i = 0; i < settings->server_count; i++) settings->servers[i].v4.sin_port = htons(53);
}

struct message {
  u8 *bytes;
  size_t size;
};

static unsigned read_16(const u8 *bytes) { return bytes[0] << 8 | bytes[1]; }

/* Returns the size, or 0 if the name is not valid. */
static size_t make_query(u8 *query, const char *name, int type) {
  u32 id = arc4random();
  u8 *at = mempcpy(query, (u8[HEADER_SIZE]){id, id >> 8, 1, 0, 0, 1},
                   HEADER_SIZE); // Recursion desired; one question.
  if (!*name || strlen(name) > 254) return 0;
  for (size_t length; *name; name += length + (name[length] == '.')) {
    if (!(length = strcspn(name, ".")) || length > 63) return 0;
    *at++ = length;
    at = mempcpy(at, name, length);
  }
  return (u8 *)mempcpy(at, (u8[]){0, 0, type, 0, 1}, 5) - query;
}

/* Whether the reply has the query's id and question. */
static bool answers(struct message query, struct message reply) {
  if (reply.size < query.size || read_16(reply.bytes) != read_16(query.bytes) ||
      !(reply.bytes[2] & 0x80) || read_16(reply.bytes + 4) != 1)
    return false;
  for (size_t i = HEADER_SIZE; i < query.size; i++)
    if (to_lower(query.bytes[i]) != to_lower(reply.bytes[i])) return false;
  return true;
}

static bool exchange(const union address *server, int type, int timeout, struct message query,
                     struct message *reply) {
  int fd = socket(server->any.sa_family, type | SOCK_CLOEXEC, 0);
  if (fd < 0) return false;
  struct timeval limit = {timeout, 0};
  setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  bool is_stream = type == SOCK_STREAM, answered = false;
  u8 length[2] = {query.size >> 8, query.size};
  bool ok = !connect(fd, &server->any, address_size(server)) &&
            (!is_stream || send(fd, length, 2, MSG_NOSIGNAL | MSG_MORE) == 2) &&
            send(fd, query.bytes, query.size, MSG_NOSIGNAL) >= 0;
  for (time_t deadline = time(NULL) + timeout; ok && !answered && time(NULL) <= deadline;) {
    ssize_t size = !is_stream ? recv(fd, reply->bytes, MAX_MESSAGE, 0)
                   : recv(fd, length, 2, MSG_WAITALL) == 2
                       ? recv(fd, reply->bytes, read_16(length), MSG_WAITALL)
                       : fail(EIO);
    reply->size = size < 0 ? 0 : size;
    ok = size >= 0 || errno == EINTR;
    answered = answers(query, *reply);
  }
  sys(close, fd);
  return answered;
}

/* Expands the name at `at` and returns where it ends; or 0 if it is malformed. A name that a host
 * cannot have becomes empty, since callers pass names on to shells and logs. */
static size_t read_name(struct message message, size_t at, char name[NAME_SIZE]) {
  size_t end = 0, length = 0;
  bool is_safe = true;
  for (int steps = 0; at < message.size && steps < NAME_SIZE; steps++) {
    size_t size = message.bytes[at++];
    if (!size) return name[is_safe && length ? length - 1 : 0] = 0, end ? end : at;
    if (size >= 0xc0 && at < message.size) {
      if (!end) end = at + 1;
      at = read_16(message.bytes + at - 1) & 0x3fff;
      continue;
    }
    if (size > 63 || at + size > message.size || length + size + 1 >= NAME_SIZE) break;
    while (size--) {
      char c = name[length++] = message.bytes[at++];
      is_safe &= digit_value(c) < 36 || c == '-' || c == '_';
    }
    name[length++] = '.';
  }
  return 0;
}

/* Adds the answer's addresses to the host, or sets its name from a PTR record. */
static int read_answers(struct message reply, size_t at, int wanted, struct host *host) {
  int error = EAI_NODATA, family = wanted == TYPE_A ? AF_INET : AF_INET6;
  for (unsigned left = read_16(reply.bytes + 6); left; left--) {
    char owner[NAME_SIZE];
    if (!(at = read_name(reply, at, owner)) || at + 10 > reply.size) break;
    size_t type = read_16(reply.bytes + at), size = read_16(reply.bytes + at + 8), data = at + 10;
    if ((at = data + size) > reply.size) break;
    if (type != (size_t)wanted) continue;
    if (type == TYPE_PTR) return read_name(reply, data, host->name) && *host->name ? 0 : EAI_NONAME;
    if (size != raw_size(family) || host->count == MAX_ADDRESSES) continue;
    // The owner of an address is the end of any chain of aliases.
    if (*owner) strcpy(host->name, owner);
    union address *address = &host->addresses[host->count++];
    *address = (union address){.v6 = {.sin6_family = family}};
    memcpy(raw_bytes(address), reply.bytes + data, size);
    error = 0;
  }
  return error;
}

static int ask(const struct configuration *settings, const char *name, int type,
               struct host *host) {
  u8 bytes[HEADER_SIZE + NAME_SIZE + 8];
  struct message query = {bytes, make_query(bytes, name, type)};
  if (!query.size) return EAI_NONAME;
  struct message reply = {malloc(MAX_MESSAGE), 0};
  int error = reply.bytes ? EAI_AGAIN : EAI_MEMORY;
  for (int attempt = 0; error == EAI_AGAIN && attempt < settings->attempts * settings->server_count;
       attempt++) {
    const union address *server = &settings->servers[attempt % settings->server_count];
    if (!exchange(server, SOCK_DGRAM, settings->timeout, query, &reply)) continue;
    bool truncated = reply.bytes[2] & 2;
    if (truncated && !exchange(server, SOCK_STREAM, settings->timeout, query, &reply)) continue;
    int code = reply.bytes[3] & 15;
    if (code == NO_SUCH_NAME) error = EAI_NONAME;
    if (code == 0) error = read_answers(reply, query.size, type, host);
  }
  free(reply.bytes);
  return error;
}

static int ask_addresses(const struct configuration *settings, const char *name, const char *domain,
                         int family, struct host *host) {
  if (snprintf(host->name, NAME_SIZE, "%s%s%s", name, domain ? "." : "", domain ? domain : "") >=
      NAME_SIZE)
    return EAI_NONAME;
  char full[NAME_SIZE];
  strcpy(full, host->name);
  int error = family == AF_INET6 ? EAI_NODATA : ask(settings, full, TYPE_A, host);
  if (family != AF_INET && (!error || error == EAI_NODATA))
    error = ask(settings, full, TYPE_AAAA, host);
  return host->count ? 0 : error;
}

int __dns_by_name(const char *name, int family, struct host *host) {
  struct configuration settings;
  configure(&settings);
  int dots = 0, verdict = EAI_NONAME;
  for (const char *at = name; *at; at++) dots += *at == '.';
  bool is_absolute = !*name || strchr(name, 0)[-1] == '.';
  if (is_absolute) return ask_addresses(&settings, name, NULL, family, host);

  // A null domain stands for the name as it is, which comes first if it has enough dots.
  char **domains = settings.search.fields;
  size_t count = 1;
  while (domains[count]) count++;
  domains[0] = NULL;
  for (size_t i = 0; i < count; i++) {
    int error = ask_addresses(&settings, name, domains[i + (dots < settings.dots)], family, host);
    if (error == EAI_NODATA)
      verdict = error;
    else if (error != EAI_NONAME)
      return error;
  }
  return verdict;
}

int __dns_by_address(const union address *address, char name[NAME_SIZE]) {
  const u8 *bytes = raw_bytes(address);
  bool is_v4 = address->any.sa_family == AF_INET;
  char reversed[80], *at = reversed;
  for (size_t i = is_v4 ? 4 : 16; i--;)
    at +=
        is_v4 ? sprintf(at, "%d.", bytes[i]) : sprintf(at, "%x.%x.", bytes[i] & 15, bytes[i] >> 4);
  strcpy(at, is_v4 ? "in-addr.arpa" : "ip6.arpa");
  struct configuration settings;
  struct host host;
  configure(&settings);
  int error = ask(&settings, reversed, TYPE_PTR, &host);
  if (!error) strcpy(name, host.name);
  return error == EAI_NODATA ? EAI_NONAME : error;
}
