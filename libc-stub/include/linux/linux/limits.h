/* The kernel's limits. */
#ifndef _LINUX_LIMITS_H
#define _LINUX_LIMITS_H
#define PATH_MAX 4096
#define NAME_MAX 255
#define PIPE_BUF 4096
#define NGROUPS_MAX 65536
#define MAX_CANON 255
#define MAX_INPUT 255
#define ARG_MAX 131072
#endif
