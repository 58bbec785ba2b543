/* Learning from a file's first rows how it spells dates, hours and numbers. */
#ifndef WEATHER_FORMAT_SPELLING_H
#define WEATHER_FORMAT_SPELLING_H

#include "format/layout.h"

struct spelling_evidence {
    int rows;                   /* lines with a date */
    int day_first, month_first; /* dates that can be read in only that order */
    char either_order[32];      /* the first date that is another day in the other order */
    int month_ends;             /* rows at midnight on a month's last day, each in a new month */
    bool has_year_last;
    bool has_long_hours, has_short_hours; /* bare numbers like 1200, and like 12 */
    bool has_values;                      /* a row has a number for a variable */
    bool awaits_midnight; /* dates have times, but it is not yet known how midnight is written */
};

/* Reads rows until there is no more to learn. Sets the layout's decimal mark, its offset from UTC,
 * what a date without a time means, and its rows' usual width. `fields` is scratch space. */
void spelling_learn(struct slice rows, struct wx_layout *layout, struct fields *fields,
                    struct spelling_evidence *evidence);

#endif
