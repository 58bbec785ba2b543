/* Leaving out the zero bytes of small numbers, about as fast as copying them. Runs are most of a
 * load's memory, and touching fresh memory is slow, so a third less of it is also time saved.
 *
 *     for each 8 bytes, a byte with a bit for each that is not zero | those bytes */
#ifndef WEATHER_PARSE_SQUEEZE_H
#define WEATHER_PARSE_SQUEEZE_H

#include <stddef.h>

/* Both work on whole groups, and may touch one group past the end of the squeezed bytes. */
enum { SQUEEZE_GROUP_BYTES = 8 };

static inline size_t squeeze_groups(size_t bytes)
{
    return (bytes + SQUEEZE_GROUP_BYTES - 1) / SQUEEZE_GROUP_BYTES;
}

static inline size_t squeeze_bound(size_t groups)
{
    return groups * (SQUEEZE_GROUP_BYTES + 1);
}

/* Returns the size of the result. */
size_t squeeze(const void *in, size_t groups, char *out);
void unsqueeze(const char *in, size_t groups, void *out);

#endif
