/* Which day each row of a record counts towards. This is all that differs between day rules, other
 * than INMET's formulas, and it is worked out once for all variables. */
#ifndef WEATHER_SUMMARY_GRID_H
#define WEATHER_SUMMARY_GRID_H

#include "weather/record.h"

/* What a timed value tells of. */
enum reach {
    REACH_DATE,     /* its row's date */
    REACH_INSTANT,  /* its very minute */
    REACH_INTERVAL, /* the time since the reading before */
    REACH_COUNT
};

/* The parts of a day, as bits: its quarters, or INMET's three readings. */
enum { INMET_12 = 1, INMET_18 = 2, INMET_24 = 4, INMET_ALL = 7, ALL_QUARTERS = 15, PART_BITS = 4 };

/* A day's index << PART_BITS | its part. A row that counts towards no day has `most_days`. */
typedef uint32_t place;

struct grid {
    uint32_t first_row, end_row;
    place *places[REACH_COUNT]; /* for each row from `first_row` on */
    size_t day_count, most_days;
    wx_stamp *days;
    uint16_t *intervals; /* minutes between a day's readings; 0 if unknown. Not for INMET */
};

static inline uint32_t place_day(place at)
{
    return at >> PART_BITS;
}

static inline uint32_t place_part(place at)
{
    return at % (1 << PART_BITS);
}

/* Covers the rows from the first day to the last. */
struct grid grid_of(const struct wx_record *record, wx_day first, wx_day last, struct arena *arena);

/* The part of a series that lies in the grid. */
struct wx_series grid_slice(const struct grid *grid, const struct wx_series *series);

#endif
