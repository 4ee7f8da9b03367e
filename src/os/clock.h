/* Time, in microseconds. */
#ifndef SEAM_OS_CLOCK_H
#define SEAM_OS_CLOCK_H

#include <stdint.h>

/* A monotonic reading; only differences mean anything. */
int64_t seam_clock_now(void);

/* The date, in seconds since 1970. */
double seam_clock_date(void);

#endif
