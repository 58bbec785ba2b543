/* Units of measure, and exact arithmetic between them. */
#ifndef WEATHER_FORMAT_UNIT_H
#define WEATHER_FORMAT_UNIT_H

#include "base/decimal.h"
#include "base/error.h"
#include "weather/variable.h"

/* stored = (written + offset) * numerator / denominator */
struct conversion {
    wx_value offset;
    int64_t numerator, denominator;
};

/* The way from `unit`, such as "°F", "km/h" or "0.1 mm", to the variable's own. */
int conversion_find(struct slice unit, enum wx_variable_id variable, struct conversion *out,
                    struct error *err);

/* The unit that a file in US units gives the variable in, or NULL if that is the usual one. */
const char *unit_in_us(enum wx_variable_id variable);

/* Returns false if the result is too large to hold. */
bool conversion_apply(const struct conversion *conversion, struct decimal written, wx_value *out);

/* What digits with `scale` decimals are multiplied by, or 0 if it takes more than that. */
int64_t conversion_factor(const struct conversion *conversion, int scale);

#endif
