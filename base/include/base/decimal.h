/* Exact decimal numbers, to and from text. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stdint.h>

#include "base/slice.h"

enum { DECIMAL_MAX_SCALE = 18, DECIMAL_TEXT_BYTES = 24 };

/* digits / 10^scale */
struct decimal {
    int64_t digits;
    int scale;
};

extern const int64_t decimal_powers[DECIMAL_MAX_SCALE + 1];

/* Reads all of `text` as [+-]digits[.digits][e[+-]digits], where either side of the point may be
 * empty. Decimals past the 18th significant digit are dropped. The result has no trailing zero
 * after its point. Returns false for any other text, or a number too large. */
bool decimal_parse(struct slice text, struct decimal *out);

/* Reads all of `text` as [-]digits, over the whole range of int64_t. */
bool integer_parse(struct slice text, int64_t *out);

/* The digits of `value` at another scale, rounded half away from zero. False on overflow. */
bool decimal_rescale(struct decimal value, int scale, int64_t *digits);

/* Writes the shortest plain form ("-0.5", "12") and returns its length. `out` has room for
 * DECIMAL_TEXT_BYTES, any of which may be overwritten; it is not terminated. */
size_t decimal_print(struct decimal value, char *out);

static inline double decimal_to_double(struct decimal value)
{
    return (double)value.digits / (double)decimal_powers[value.scale];
}

/* dividend / divisor, rounded half away from zero. The divisor is positive. */
static inline int64_t divide_rounded(int64_t dividend, int64_t divisor)
{
    return (dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor;
}

#endif
