/* Key patterns, in which each '0' stands for a digit. See `struct store_keys`. */
#ifndef STORE_HFILE_PATTERN_H
#define STORE_HFILE_PATTERN_H

#include "store/batch.h"

/* One nibble stays free, so that a bound above every key can be written. */
enum { PATTERN_MAX_DIGITS = 15 };

struct pattern {
    char text[STORE_MAX_PATTERN_BYTES];
    uint8_t size, digit_count;
    uint8_t places[PATTERN_MAX_DIGITS]; /* of the digits, the last first */
};

/* Returns false if `text` is too long, or has no digits or too many. */
bool pattern_init(struct pattern *pattern, struct slice text);

static inline struct slice pattern_text(const struct pattern *pattern)
{
    return slice_of(pattern->text, pattern->size);
}

/* `out` has room for STORE_MAX_PATTERN_BYTES. */
static inline void pattern_fill(const struct pattern *pattern, uint64_t digits, char *out)
{
    memcpy(out, pattern->text, STORE_MAX_PATTERN_BYTES);
    for (size_t i = 0, count = pattern->digit_count; i < count; i++, digits >>= 4)
        out[pattern->places[i]] = (char)('0' + (digits & 15));
}

/* The number that parts the digits whose text sorts before `text` from all the others. */
uint64_t pattern_bound(const struct pattern *pattern, struct slice text);

/* Whether the digits strictly ascend, and all fit the pattern. */
bool pattern_accepts(const struct pattern *pattern, const uint64_t *digits, size_t count);

#endif
