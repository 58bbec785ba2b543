/* Matching a line of column names against a format. */
#ifndef WEATHER_FORMAT_HEADER_H
#define WEATHER_FORMAT_HEADER_H

#include "format/layout.h"
#include "format/names.h"

struct heading {
    struct slice text, unit;
    struct slice below;       /* in a row of units under the names */
    struct slice first;       /* in the first row */
    struct name whole, label; /* with and without the unit */
    bool used;
};

struct header {
    struct heading *of;
    int count;
};

/* Makes a header of `count` names, which it copies into `arena`. */
struct header header_of(const struct slice *names, int count, struct arena *arena);

/* The first column that a pattern names, trying the patterns in order; or -1. */
int header_find(const struct header *header, struct list patterns);

/* How many of its columns the format knows, or 0 if the header is not one of the format's.
 * Unless `is_forced`, it must also have the columns that the format is recognised by. */
int header_score(const struct header *header, const struct format *format, bool is_forced);

/* Takes apart two names that the format is known to run together. */
void header_unfuse(struct header *header, const struct format *format, struct arena *arena);

/* Fills in the layout's roles, slots and positions, and marks the headings that it uses.
 * `used_units` says whether `units` made a difference. */
int header_bind(struct header *header, const struct format *format, enum wx_units units,
                struct wx_layout *layout, bool *used_units, struct error *err);

#endif
