/* Local time: the TZ variable, TZif files (RFC 8536) and POSIX's rule strings. */
#include "time/calendar.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>

char *__tzname[2] = {"GMT", "GMT"};
long __timezone;
int __daylight;
ALIAS(tzname, __tzname);
ALIAS(timezone, __timezone);
ALIAS(daylight, __daylight);

/* What clocks show for a stretch of time. */
struct period {
  /* Seconds east of UTC. */
  long offset;
  bool is_dst;
  const char *name;
};

/* When in the year a rule changes the clocks. */
struct change {
  enum { DAY_WITHOUT_LEAP_DAY, DAY_FROM_ZERO, WEEKDAY_OF_MONTH } kind;
  int month, week, day;
  long time;
};

static int zone_lock;
static struct zone {
  /* The TZ from which this was loaded; UNSET_TZ if there was none. */
  const char *source;
  const u8 *file, *times, *type_indices, *types;
  const char *names;
  size_t file_size, time_count, type_count;
  /* The rule for times after the file's last. Without daylight time, `periods[1]` has no name. */
  struct period periods[2];
  struct change start, end;
} zone;
#define UNSET_TZ "/etc/localtime"

/* A copy that lasts for ever, since programs keep `tm_zone` and `tzname` pointers. */
static const char *intern(const char *text, size_t length) {
  static struct name {
    struct name *next;
    char text[];
  } *names;
  for (struct name *name = names; name; name = name->next)
    if (!strncmp(name->text, text, length) && !name->text[length]) return name->text;
  struct name *name = calloc(1, sizeof *name + length + 1);
  if (!name) return "";
  name->next = names;
  names = name;
  return memcpy(name->text, text, length);
}

static int parse_number(const char **text) {
  int value = 0;
  while (is_digit(**text) && value < 10000) value = value * 10 + (*(*text)++ - '0');
  return value;
}

static long parse_time(const char **text) {
  bool negative = **text == '-';
  *text += negative || **text == '+';
  long seconds = parse_number(text) * 3600L;
  for (int unit = 60; unit && **text == ':'; unit /= 60)
    ++*text, seconds += parse_number(text) * unit;
  return negative ? -seconds : seconds;
}

static const char *parse_name(const char **text) {
  bool quoted = **text == '<';
  const char *start = *text + quoted, *end = start;
  while (quoted ? *end && *end != '>' : digit_value(*end) - 10 < 26) end++;
  if (end - start < 3) return NULL;
  *text = end + (*end == '>');
  return intern(start, end - start);
}

static void parse_change(const char **text, struct change *change) {
  if (**text != ',') return;
  char kind = *++*text;
  *text += kind == 'M' || kind == 'J';
  change->kind = kind == 'M'   ? WEEKDAY_OF_MONTH
                 : kind == 'J' ? DAY_WITHOUT_LEAP_DAY
                               : DAY_FROM_ZERO;
  change->month = change->day = parse_number(text);
  if (**text == '.') ++*text, change->week = parse_number(text);
  if (**text == '.') ++*text, change->day = parse_number(text);
  if (**text == '/') ++*text, change->time = parse_time(text);
}

/* Parses a string such as "CET-1CEST,M3.5.0,M10.5.0/3". */
static void parse_rule(const char *text) {
  struct period *standard = &zone.periods[0], *summer = &zone.periods[1];
  if (!(standard->name = parse_name(&text))) return;
  standard->offset = -parse_time(&text);
  if (!(summer->name = parse_name(&text))) return;
  summer->is_dst = true;
  summer->offset = is_digit(*text) || *text == '+' || *text == '-' ? -parse_time(&text)
                                                                   : standard->offset + 3600;
  zone.start = (struct change){WEEKDAY_OF_MONTH, 3, 2, 0, 7200};
  zone.end = (struct change){WEEKDAY_OF_MONTH, 11, 1, 0, 7200};
  parse_change(&text, &zone.start);
  parse_change(&text, &zone.end);
}

static u64 big_endian(const u8 *bytes, int size) {
  u64 value = 0;
  while (size--) value = value << 8 | *bytes++;
  return value;
}

/* The size of a TZif header and its data, given the size of a time there. */
enum { HEADER_SIZE = 44 };
static size_t block_size(const u8 *header, size_t time_size) {
  const size_t item_sizes[] = {1, 1, time_size + 4, time_size + 1, 6, 1};
  size_t size = HEADER_SIZE;
  for (size_t i = 0; i < COUNT(item_sizes); i++)
    size += item_sizes[i] * big_endian(header + 20 + 4 * i, 4);
  return size;
}

/* Reads the 64-bit part of a file, and its closing rule. */
static bool parse_file(const u8 *file, size_t size) {
  if (size < HEADER_SIZE || memcmp(file, "TZif", 4) || block_size(file, 4) + HEADER_SIZE > size)
    return false;
  const u8 *header = file + block_size(file, 4), *end = file + size;
  if (block_size(header, 8) + 2 > (size_t)(end - header) || end[-1] != '\n') return false;
  size_t time_count = big_endian(header + 32, 4), type_count = big_endian(header + 36, 4),
         names_size = big_endian(header + 40, 4);
  const u8 *times = header + HEADER_SIZE, *indices = times + 8 * time_count,
           *types = indices + time_count, *names = types + 6 * type_count;
  if (!type_count || !names_size || names[names_size - 1]) return false;
  for (size_t i = 0; i < time_count; i++)
    if (indices[i] >= type_count) return false;
  for (size_t i = 0; i < type_count; i++)
    if (types[6 * i + 5] >= names_size) return false;

  zone = (struct zone){.file = file,
                       .file_size = size,
                       .times = times,
                       .time_count = time_count,
                       .type_indices = indices,
                       .types = types,
                       .type_count = type_count,
                       .names = (const char *)names};
  const char *rule = (const char *)header + block_size(header, 8) + 1;
  parse_rule(intern(rule, (const char *)end - 1 - rule));
  return true;
}

static bool load_file(const char *name) {
  // A privileged program must not read files of its caller's choosing.
  bool privileged = __getauxval(AT_SECURE);
  if (privileged && strcmp(name, UNSET_TZ) && (*name == '/' || strstr(name, ".."))) return false;
  const char *folder = privileged ? NULL : __getenv("TZDIR");
  if (!folder) folder = "/usr/share/zoneinfo";
  char path[1024] = "";
  if (strlen(folder) + strlen(name) + 2 > sizeof path) return false;
  if (*name != '/') strcat(strcat(path, folder), "/");

  long fd = sys(openat, AT_FDCWD, strcat(path, name), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0) return false;
  struct stat status;
  long file =
      sys(fstat, fd, &status) ? -EIO : sys(mmap, NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd);
  sys(close, fd);
  if (is_error(file)) return false;
  if (parse_file((const u8 *)file, status.st_size)) return true;
  sys(munmap, file, status.st_size);
  return false;
}

static struct period period_of_type(size_t index) {
  const u8 *type = zone.types + 6 * index;
  const char *name = zone.names + type[5];
  return (struct period){(int)big_endian(type, 4), type[4], intern(name, strlen(name))};
}

static void update_zone(void) {
  const char *source = __getenv("TZ");
  if (!source) source = UNSET_TZ;
  if (zone.source && !strcmp(zone.source, source)) return;
  if (zone.file) sys(munmap, zone.file, zone.file_size);
  zone = (struct zone){0};
  const char *name = source + (*source == ':');
  if (!*name || !load_file(name)) parse_rule(name);
  if (!zone.file && !zone.periods[0].name) zone.periods[0].name = "UTC";
  zone.source = intern(source, strlen(source));

  // The globals describe the latest standard and daylight times that the zone has had.
  struct period latest[2] = {zone.periods[0], zone.periods[1]};
  for (size_t i = zone.time_count; i-- && !(latest[0].name && latest[1].name);) {
    struct period period = period_of_type(zone.type_indices[i]);
    if (!latest[period.is_dst].name) latest[period.is_dst] = period;
  }
  if (!latest[0].name) latest[0] = period_of_type(0);
  __timezone = -latest[0].offset;
  __daylight = latest[1].name != NULL;
  __tzname[0] = (char *)latest[0].name;
  __tzname[1] = (char *)latest[__daylight].name;
}

/* The local time at which a change happens in `year`. */
static time_t time_of_change(const struct change *change, long year) {
  long day = __days_to_month(year, 0) + change->day;
  if (change->kind == DAY_WITHOUT_LEAP_DAY) day += (change->day >= 60 && is_leap_year(year)) - 1;
  if (change->kind == WEEKDAY_OF_MONTH) {
    long first = __days_to_month(year, change->month - 1);
    day = first + floor_modulo(change->day - (first + 4), 7) + 7 * (change->week - 1);
    if (day >= __days_to_month(year, change->month)) day -= 7;
  }
  return day * SECONDS_PER_DAY + change->time;
}

static time_t transition(size_t index) { return big_endian(zone.times + 8 * index, 8); }

static struct period period_at(time_t time) {
  size_t passed = 0;
  for (size_t end = zone.time_count; passed < end;) {
    size_t middle = (passed + end) / 2;
    if (transition(middle) <= time)
      passed = middle + 1;
    else
      end = middle;
  }
  if (passed < zone.time_count || !zone.periods[0].name)
    return period_of_type(passed ? zone.type_indices[passed - 1] : 0);

  struct tm fields;
  if (!zone.periods[1].name || !__fields_from_seconds(time + zone.periods[0].offset, &fields))
    return zone.periods[0];
  time_t start = time_of_change(&zone.start, fields.tm_year + 1900L) - zone.periods[0].offset;
  time_t end = time_of_change(&zone.end, fields.tm_year + 1900L) - zone.periods[1].offset;
  return zone.periods[start <= end ? start <= time && time < end : time < end || start <= time];
}

static struct tm *describe(time_t time, struct period period, struct tm *fields) {
  if (__builtin_add_overflow(time, period.offset, &time)) return fail_null(EOVERFLOW);
  if (!__fields_from_seconds(time, fields)) return NULL;
  fields->tm_isdst = period.is_dst;
  fields->tm_gmtoff = period.offset;
  fields->tm_zone = period.name;
  return fields;
}

void __tzset(void) {
  lock(&zone_lock);
  update_zone();
  unlock(&zone_lock);
}
ALIAS(tzset, __tzset);

struct tm *__localtime_r(const time_t *time, struct tm *fields) {
  lock(&zone_lock);
  update_zone();
  struct period period = period_at(*time);
  unlock(&zone_lock);
  return describe(*time, period, fields);
}
ALIAS(localtime_r, __localtime_r);

struct tm *localtime(const time_t *time) {
  static struct tm fields;
  return __localtime_r(time, &fields);
}

/* The offset with which to read a local time; `is_dst` is negative if the caller does not know. */
static long offset_for(time_t local, int is_dst) {
  // Around a change a local time is valid under both periods, or neither. Then the earlier wins.
  struct period before = period_at(local - SECONDS_PER_DAY),
                after = period_at(local + SECONDS_PER_DAY);
  bool before_valid = period_at(local - before.offset).offset == before.offset;
  bool after_valid = period_at(local - after.offset).offset == after.offset;
  struct period chosen = period_at(local - (after_valid && !before_valid ? after : before).offset);
  if (!before_valid && !after_valid && period_at(local - chosen.offset).offset != chosen.offset)
    chosen = before;
  if (is_dst < 0 || chosen.is_dst == (is_dst > 0)) return chosen.offset;

  // The caller insists on the other kind of time: use the nearest period of that kind.
  for (long distance = SECONDS_PER_DAY; distance < 17L * 365 * SECONDS_PER_DAY && __daylight;
       distance += 7 * SECONDS_PER_DAY)
    for (int sign = -1; sign <= 1; sign += 2) {
      struct period near = period_at(local + sign * distance);
      if (near.is_dst == (is_dst > 0)) return near.offset;
    }
  return chosen.offset + (is_dst ? 3600 : -3600);
}

time_t mktime(struct tm *fields) {
  // Seconds out of range count as elapsed time, even across a change of the clocks.
  long excess = fields->tm_sec < 0 ? fields->tm_sec : fields->tm_sec > 59 ? fields->tm_sec - 59 : 0;
  time_t local = __seconds_from_fields(fields);
  lock(&zone_lock);
  update_zone();
  time_t time = local - offset_for(local - excess, fields->tm_isdst);
  struct period period = period_at(time);
  unlock(&zone_lock);
  return describe(time, period, fields) ? time : -1;
}
