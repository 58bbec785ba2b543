/* Looking up one series while walking another. */
#ifndef WEATHER_RECORD_CURSOR_H
#define WEATHER_RECORD_CURSOR_H

#include "weather/record.h"

struct cursor {
    const uint32_t *rows;
    const wx_value *values;
    size_t at, count;
};

static inline struct cursor cursor_of(const struct wx_series *series)
{
    return (struct cursor){ series->rows, series->values, 0, series->count };
}

/* Moves on to `row`, and says whether the series has it. Rows must be asked for in order. */
static inline bool cursor_find_row(struct cursor *cursor, uint32_t row)
{
    while (cursor->at < cursor->count && cursor->rows[cursor->at] < row)
        cursor->at++;
    return cursor->at < cursor->count && cursor->rows[cursor->at] == row;
}

/* The same, for the first cell on `day`. */
static inline bool cursor_find_day(struct cursor *cursor, const wx_stamp *stamps, wx_day day)
{
    while (cursor->at < cursor->count && wx_stamp_day(stamps[cursor->rows[cursor->at]]) < day)
        cursor->at++;
    return cursor->at < cursor->count && wx_stamp_day(stamps[cursor->rows[cursor->at]]) == day;
}

static inline wx_value cursor_value(const struct cursor *cursor)
{
    return cursor->values[cursor->at];
}

#endif
