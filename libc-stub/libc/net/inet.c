/* Internet addresses as text. */
#include "internal.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct in6_addr in6addr_any = IN6ADDR_ANY_INIT, in6addr_loopback = IN6ADDR_LOOPBACK_INIT;

uint32_t(htonl)(uint32_t x) { return htonl(x); }
uint32_t(ntohl)(uint32_t x) { return ntohl(x); }
uint16_t(htons)(uint16_t x) { return htons(x); }
uint16_t(ntohs)(uint16_t x) { return ntohs(x); }

/* One to four numbers in any of C's bases; the last fills all the remaining bytes. */
int inet_aton(const char *text, struct in_addr *result) {
  u32 address = 0;
  for (int bits_left = 32; is_digit(*text); bits_left -= 8, text++) {
    u64 part = strtoul(text, (char **)&text, 0);
    if (*text != '.') {
      if ((*text && !is_space(*text)) || part >> bits_left) return 0;
      if (result) result->s_addr = htonl(address | part);
      return 1;
    }
    if (part > 255 || bits_left == 8) return 0;
    address |= part << (bits_left - 8);
  }
  return 0;
}

in_addr_t inet_addr(const char *text) {
  struct in_addr address;
  return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

static bool parse_v4(const char *text, u8 bytes[4]) {
  for (int i = 0; i < 4; i++) {
    size_t digits = strspn(text, "0123456789");
    if (!digits || digits > 3 || (digits > 1 && *text == '0') || atoi(text) > 255 ||
        text[digits] != (i < 3 ? '.' : 0))
      return false;
    bytes[i] = atoi(text);
    text += digits + 1;
  }
  return true;
}

static bool parse_v6(const char *text, u8 bytes[16]) {
  int size = 0, gap = -1;
  if (text[0] == ':' && text[1] == ':') gap = 0, text += 2;
  while (*text) {
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] == '.') {
      if (size > 12 || !parse_v4(text, bytes + size)) return false;
      size += 4;
      break;
    }
    if (!digits || digits > 4 || size == 16) return false;
    unsigned group = 0;
    while (digits--) group = group << 4 | digit_value(*text++);
    bytes[size++] = group >> 8, bytes[size++] = group;
    if (*text && (*text++ != ':' || !*text)) return false;
    if (*text == ':' && gap < 0) gap = size, text++;
  }
  if (gap < 0 || size == 16) return gap < 0 && size == 16;
  memmove(bytes + gap + 16 - size, bytes + gap, size - gap);
  memset(bytes + gap, 0, 16 - size);
  return true;
}

int inet_pton(int family, const char *text, void *result) {
  u8 bytes[16];
  if (family != AF_INET && family != AF_INET6) return fail(EAFNOSUPPORT);
  if (!(family == AF_INET ? parse_v4 : parse_v6)(text, bytes)) return 0;
  memcpy(result, bytes, family == AF_INET ? 4 : 16);
  return 1;
}

static void format_v4(char *text, const u8 *bytes) {
  sprintf(text, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
}

/* RFC 5952: the first of the longest runs of two or more zero groups becomes "::". */
static void format_v6(char *text, const u8 *bytes) {
  int groups[8], gap = -1, gap_size = 1;
  for (int i = 0, run = 0; i < 8; i++) {
    groups[i] = bytes[2 * i] << 8 | bytes[2 * i + 1];
    run = groups[i] ? 0 : run + 1;
    if (run > gap_size) gap = i + 1 - run, gap_size = run;
  }
  bool ends_in_v4 = gap == 0 && (gap_size == 6 || (gap_size == 5 && groups[5] == 0xffff));
  for (int i = 0; i < 8; i++) {
    if (i == 6 && ends_in_v4) return format_v4(text, bytes + 12);
    if (i == gap)
      text = stpcpy(text, i ? ":" : "::"), i += gap_size - 1;
    else
      text += sprintf(text, i < 7 ? "%x:" : "%x", groups[i]);
  }
}

const char *inet_ntop(int family, const void *address, char *result, socklen_t size) {
  char text[INET6_ADDRSTRLEN];
  if (family != AF_INET && family != AF_INET6) return fail_null(EAFNOSUPPORT);
  (family == AF_INET ? format_v4 : format_v6)(text, address);
  return strlen(text) < size ? strcpy(result, text) : fail_null(ENOSPC);
}

char *inet_ntoa(struct in_addr address) {
  static _Thread_local char text[INET_ADDRSTRLEN];
  format_v4(text, (const u8 *)&address);
  return text;
}
