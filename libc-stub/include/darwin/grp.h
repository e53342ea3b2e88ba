/* Groups of users (POSIX). */
#ifndef _GRP_H
#define _GRP_H
#include <bits/types.h>
struct group {
  char *gr_name, *gr_passwd;
  gid_t gr_gid;
  char **gr_mem;
};

struct group *getgrnam(const char *);
struct group *getgrgid(gid_t);
struct group *getgrent(void);
int getgrnam_r(const char *, struct group *, char *, size_t, struct group **);
int getgrgid_r(gid_t, struct group *, char *, size_t, struct group **);
void setgrent(void);
void endgrent(void);
int setgroups(int, const gid_t *);
int initgroups(const char *, int);
int getgrouplist(const char *, int, int *, int *);
#endif
