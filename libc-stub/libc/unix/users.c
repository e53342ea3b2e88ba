/* Users and groups, from /etc/passwd and /etc/group. */
#include "internal.h"
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Both files have a name, a password and an id as the first fields of each line. */
struct database {
  const char *path;
  int field_count;
  /* Builds the record in a buffer that starts with the line. Returns false if it is too small. */
  bool (*parse)(void *record, char *buffer, size_t size);
  /* For the functions that are not reentrant. */
  FILE *enumeration;
  char *buffer;
};

static bool parse_user(void *record, char *rest, UNUSED size_t size) {
  char *fields[7];
  for (int i = 0; i < 7; i++) fields[i] = strsep(&rest, ":");
  *(struct passwd *)record = (struct passwd){
      fields[0], fields[1], strtoul(fields[2], NULL, 10), strtoul(fields[3], NULL, 10), fields[4],
      fields[5], fields[6]};
  return true;
}

static bool parse_group(void *record, char *rest, size_t size) {
  char *end = rest + size,
       **member = (char **)align_up((u64)rest + strlen(rest) + 1, sizeof *member), *fields[3];
  for (int i = 0; i < 3; i++) fields[i] = strsep(&rest, ":");
  *(struct group *)record =
      (struct group){fields[0], fields[1], strtoul(fields[2], NULL, 10), member};
  do {
    if ((char *)(member + 1) > end) return false;
  } while ((*member++ = strtok_r(NULL, ",", &rest)));
  return true;
}

static struct database users = {"/etc/passwd", 7, parse_user, NULL, NULL},
                       groups = {"/etc/group", 4, parse_group, NULL, NULL};

/* With no name and an id of ANY, matches every entry. */
struct key {
  const char *name;
  long id;
};
enum { ANY = -1 };

/* The next well-formed line that matches, to be freed; or null. */
static char *next_match(const struct database *database, FILE *file, struct key key) {
  char *line = NULL;
  for (size_t capacity; getline(&line, &capacity, file) > 0;) {
    line[strcspn(line, "\n")] = 0;
    int field_count = 1;
    const char *id = NULL;
    for (const char *at = line; (at = strchr(at, ':')); at++)
      if (++field_count == 3) id = at + 1;
    if (field_count < database->field_count || !is_digit(*id) || *line == '#') continue;
    size_t length = strcspn(line, ":");
    if (key.name ? !strncmp(line, key.name, length) && !key.name[length]
                 : key.id == ANY || key.id == atol(id))
      return line;
  }
  free(line);
  return NULL;
}

static char *find(const struct database *database, struct key key) {
  FILE *file = fopen(database->path, "re");
  char *line = file ? next_match(database, file, key) : NULL;
  if (file) fclose(file);
  return line;
}

/* Returns the record, or null with `*error` 0 if there is none. */
static void *look_up_into(const struct database *database, struct key key, void *record,
                          char *buffer, size_t size, int *error) {
  int saved = errno;
  errno = 0;
  char *line = find(database, key);
  *error = !line ? (errno == ENOENT ? 0 : errno)
           : strlen(line) < size && database->parse(record, strcpy(buffer, line), size) ? 0
                                                                                        : ERANGE;
  errno = saved;
  if (!line || *error) record = NULL;
  free(line);
  return record;
}

/* Takes over the line, and parses it into storage that lasts until the next call. */
static void *keep(struct database *database, char *line, void *record) {
  if (!line) return NULL;
  size_t size = (strlen(line) + 4) * (1 + sizeof(char *));
  char *buffer = realloc(line, size);
  if (!buffer) return free(line), NULL;
  free(database->buffer);
  database->parse(record, database->buffer = buffer, size);
  return record;
}

static void *enumerate(struct database *database, void *record) {
  if (!database->enumeration && !(database->enumeration = fopen(database->path, "re"))) return NULL;
  return keep(database, next_match(database, database->enumeration, (struct key){NULL, ANY}),
              record);
}

static void stop_enumerating(struct database *database) {
  if (database->enumeration) fclose(database->enumeration);
  database->enumeration = NULL;
}

static struct passwd last_user;
static struct group last_group;

struct passwd *getpwnam(const char *name) {
  return keep(&users, find(&users, (struct key){name, 0}), &last_user);
}
struct passwd *getpwuid(uid_t id) {
  return keep(&users, find(&users, (struct key){NULL, id}), &last_user);
}
struct passwd *getpwent(void) { return enumerate(&users, &last_user); }
void setpwent(void) { stop_enumerating(&users); }
void endpwent(void) { stop_enumerating(&users); }

struct group *getgrnam(const char *name) {
  return keep(&groups, find(&groups, (struct key){name, 0}), &last_group);
}
struct group *getgrgid(gid_t id) {
  return keep(&groups, find(&groups, (struct key){NULL, id}), &last_group);
}
struct group *getgrent(void) { return enumerate(&groups, &last_group); }
void setgrent(void) { stop_enumerating(&groups); }
void endgrent(void) { stop_enumerating(&groups); }

#define LOOK_UP(database, name, id)                                                                \
  int error;                                                                                       \
  *result = look_up_into(&database, (struct key){name, id}, record, buffer, size, &error);         \
  return error

int getpwnam_r(const char *name, struct passwd *record, char *buffer, size_t size,
               struct passwd **result) {
  LOOK_UP(users, name, 0);
}
int getpwuid_r(uid_t id, struct passwd *record, char *buffer, size_t size, struct passwd **result) {
  LOOK_UP(users, NULL, id);
}
int getgrnam_r(const char *name, struct group *record, char *buffer, size_t size,
               struct group **result) {
  LOOK_UP(groups, name, 0);
}
int getgrgid_r(gid_t id, struct group *record, char *buffer, size_t size, struct group **result) {
  LOOK_UP(groups, NULL, id);
}

int getgrouplist(const char *user, gid_t primary, gid_t *list, int *count) {
  struct database own = {groups.path, groups.field_count, parse_group, NULL, NULL};
  struct group group;
  int capacity = *count;
  if (capacity > 0) list[0] = primary;
  for (*count = 1; enumerate(&own, &group);) {
    char **member = group.gr_mem;
    while (*member && strcmp(*member, user)) member++;
    if (*member && group.gr_gid != primary && (*count)++ < capacity)
      list[*count - 1] = group.gr_gid;
  }
  stop_enumerating(&own);
  free(own.buffer);
  return *count > capacity ? -1 : *count;
}

int initgroups(const char *user, gid_t primary) {
  int count = NGROUPS_MAX;
  gid_t *list = malloc(count * sizeof *list);
  if (!list) return -1;
  getgrouplist(user, primary, list, &count);
  int result = setgroups(min_size(count, NGROUPS_MAX), list);
  free(list);
  return result;
}

/* The kernel records who logged in to the session. */
int getlogin_r(char *name, size_t size) {
  char text[16];
  FILE *file = fopen("/proc/self/loginuid", "re");
  bool known = file && fgets(text, sizeof text, file);
  if (file) fclose(file);
  char *line = known ? find(&users, (struct key){NULL, atol(text)}) : NULL;
  if (!line) return errno = ENXIO;
  line[strcspn(line, ":")] = 0;
  int error = strlcpy(name, line, size) < size ? 0 : (errno = ERANGE);
  free(line);
  return error;
}

char *getlogin(void) {
  static char name[LOGIN_NAME_MAX];
  return getlogin_r(name, sizeof name) ? NULL : name;
}
