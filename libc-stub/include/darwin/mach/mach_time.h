/* The fastest clock. */
#ifndef _MACH_MACH_TIME_H
#define _MACH_MACH_TIME_H
#include <stdint.h>
typedef struct mach_timebase_info {
  uint32_t numer, denom;
} mach_timebase_info_data_t;
uint64_t mach_absolute_time(void);
int mach_timebase_info(mach_timebase_info_data_t *);
#endif
