/* Climate normals, and the base periods that they and other statistics rest on. */
#ifndef WEATHER_NORMALS_H
#define WEATHER_NORMALS_H

#include "weather/series.h"
#include "weather/variable.h"

/* The years that stand for the climate, and how many of them must have data. */
struct wx_base {
    struct wx_years period;
    int min_years;
};

/* The WMO's four fifths: 24 of 30. */
static inline int wx_standard_min_years(struct wx_years period)
{
    return (4 * wx_years_count(period) + 4) / 5;
}

/* The latest standard 30-year period in which every series has every normal, or else the one in
 * which they have most valid months. A `min_years` of 0 is the standard. */
struct wx_years wx_choose_period(const struct wx_series *monthly, size_t count, int min_years);

struct wx_normal {
    double value; /* NAN with too few years */
    int years;    /* valid ones; for a year built from months, the fewest of any month */
};

enum { WX_WHOLE_YEAR = 12 };

/* Sets out[0] to out[11] for January to December, and out[WX_WHOLE_YEAR], which needs all twelve.
 * The year's normal of a maximum is the mean of yearly maxima. */
void wx_normals(struct wx_series months, enum wx_aggregate aggregate, struct wx_base base,
                struct wx_normal out[WX_WHOLE_YEAR + 1]);

#endif
