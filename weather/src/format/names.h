/* Comparing column names by their ASCII letters and digits alone. Case, spacing, punctuation and
 * accents then make no difference, in whatever encoding the accents came, however mangled. */
#ifndef WEATHER_FORMAT_NAMES_H
#define WEATHER_FORMAT_NAMES_H

#include "base/slice.h"

enum { MAX_NAME_BYTES = 96 };

struct name {
    char text[MAX_NAME_BYTES];
};

/* "Max Temp (°C)" becomes "maxtempc". */
struct name name_of(struct slice text);

/* The same, but keeping `*`, which matches anything. */
struct name pattern_of(struct slice text);

bool name_matches(const char *pattern, const char *name);

/* Splits "Max Temp (°C)" or "rain [mm]" into a label and a unit, which may be empty. */
void name_split_unit(struct slice text, struct slice *label, struct slice *unit);

#endif
