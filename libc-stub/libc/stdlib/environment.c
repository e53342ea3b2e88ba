/* Reading and changing the environment. */
#include "internal.h"
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

static char **find(const char *name, size_t length) {
  for (char **entry = __environ; entry && *entry; entry++)
    if (**entry == *name && !strncmp(*entry, name, length) && (*entry)[length] == '=') return entry;
  return NULL;
}

char *__getenv(const char *name) {
  size_t length = strlen(name);
  char **entry = length ? find(name, length) : NULL;
  return entry ? *entry + length + 1 : NULL;
}
ALIAS(getenv, __getenv);

char *secure_getenv(const char *name) { return __getauxval(AT_SECURE) ? NULL : __getenv(name); }

static int environment_lock;

/* Adds or replaces a "name=value" string. */
static int insert(char *text, size_t name_length) {
  static char **own;
  char **entry = find(text, name_length);
  if (entry) return *entry = text, 0;
  size_t count = 0;
  while (__environ && __environ[count]) count++;
  bool is_own = __environ == own;
  char **larger = realloc(is_own ? own : NULL, (count + 2) * sizeof *own);
  if (!larger) return -1;
  if (!is_own) memcpy(larger, __environ, count * sizeof *own);
  larger[count] = text, larger[count + 1] = NULL;
  __environ = own = larger;
  return 0;
}

/* A lasting "name=value" string. None is ever freed, since programs keep what `getenv` returned; a
 * repeated setting reuses its string. */
static char *make_entry(const char *name, size_t name_length, const char *value) {
  static struct entry {
    struct entry *next;
    char text[];
  } *buckets[256];
  size_t hash = name_length, value_size = strlen(value) + 1;
  for (const char *at = value; *at; at++) hash = hash * 31 + *at;
  struct entry **bucket = &buckets[hash % COUNT(buckets)], *entry = *bucket;
  for (int tried = 0; entry && tried < 16; entry = entry->next, tried++)
    if (!strncmp(entry->text, name, name_length) && entry->text[name_length] == '=' &&
        !strcmp(entry->text + name_length + 1, value))
      return entry->text;
  if (!(entry = malloc(sizeof *entry + name_length + 1 + value_size))) return NULL;
  memcpy(entry->text, name, name_length);
  entry->text[name_length] = '=';
  memcpy(entry->text + name_length + 1, value, value_size);
  entry->next = *bucket;
  *bucket = entry;
  return entry->text;
}

static bool is_valid_name(const char *name) { return name && *name && !strchr(name, '='); }

int setenv(const char *name, const char *value, int overwrite) {
  if (!is_valid_name(name)) return fail(EINVAL);
  size_t length = strlen(name);
  int result = 0;
  lock(&environment_lock);
  if (overwrite || !find(name, length)) {
    char *text = make_entry(name, length, value);
    result = text ? insert(text, length) : -1;
  }
  unlock(&environment_lock);
  return result;
}

int unsetenv(const char *name) {
  if (!is_valid_name(name)) return fail(EINVAL);
  lock(&environment_lock);
  for (char **entry; (entry = find(name, strlen(name)));)
    for (; *entry; entry++) entry[0] = entry[1];
  unlock(&environment_lock);
  return 0;
}

int putenv(char *text) {
  size_t length = strcspn(text, "=");
  if (!text[length]) return unsetenv(text);
  lock(&environment_lock);
  int result = insert(text, length);
  unlock(&environment_lock);
  return result;
}

int clearenv(void) {
  __environ = NULL;
  return 0;
}
