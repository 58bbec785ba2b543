#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>

/* Seconds since some fixed moment; never steps back. For durations. */
double clock_monotonic_s(void);

/* Milliseconds since 1970, UTC. */
int64_t clock_wall_ms(void);

#endif
