/* Another name for <poll.h>. */
#ifndef _SYS_POLL_H
#define _SYS_POLL_H
#include <poll.h>
#endif
