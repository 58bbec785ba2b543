/* A station's whole record in memory: its rows in time order, and a series for each variable. */
#ifndef WEATHER_RECORD_H
#define WEATHER_RECORD_H

#include "base/arena.h"
#include "weather/calendar.h"
#include "weather/format.h"
#include "weather/station.h"
#include "weather/variable.h"

/* What is known of a value from its source alone. From WX_OUT_OF_RANGE on, it is not usable. */
enum wx_mark {
    WX_PLAIN,
    WX_TRACE,
    WX_AGENCY_SUSPECT,
    WX_OUT_OF_RANGE,
    WX_AGENCY_FAILED,
    WX_REJECTED,
};

/* The value of a cell that was rejected, or that is too large to hold. */
#define WX_NO_VALUE INT64_MIN

/* The cells of one variable, without gaps: most variables are absent from most rows. */
struct wx_series {
    size_t count;
    uint32_t *rows; /* ascending */
    wx_value *values;
    uint8_t *marks; /* enum wx_mark; of no meaning once quality control has run */
};

/* A reading at some minute and a value for a whole day are different things, even of one
 * variable, so each has its own series. */
enum wx_span { WX_TIMED, WX_DAILY, WX_SPAN_COUNT };

/* Here a calm is a wind_direction of 0, so that it displaces a direction as any value would. The
 * wind_calm series are empty. The arrays live in the arena that the record was made in. */
struct wx_record {
    struct wx_facts facts;
    enum wx_day_rule day_rule; /* see wx_record_day_rule */
    size_t row_count;
    wx_stamp *stamps; /* ascending */
    struct wx_series series[WX_SPAN_COUNT][WX_VARIABLE_COUNT];
};

static inline enum wx_span wx_stamp_span(wx_stamp stamp)
{
    return wx_stamp_minute(stamp) == WX_WHOLE_DAY ? WX_DAILY : WX_TIMED;
}

/* The rule that the facts state, or else the one that the rows show. Ask before quality control. */
enum wx_day_rule wx_record_day_rule(const struct wx_record *record);

/* Makes an empty series with room for `capacity` cells, all marked WX_PLAIN. */
struct wx_series wx_series_new(size_t capacity, struct arena *arena);

static inline void wx_series_append(struct wx_series *series, uint32_t row, wx_value value)
{
    size_t at = series->count++;
    series->rows[at] = row;
    series->values[at] = value;
}

/* The first index whose row is at least `row`, or the count. */
size_t wx_series_seek(const struct wx_series *series, uint32_t row);

/* The first row whose stamp is at least `stamp`, or the count. */
uint32_t wx_record_seek(const struct wx_record *record, wx_stamp stamp);

/* Gives the series a cell, for its last row or a later one; docs/rules.md says which of two cells
 * for one row stands. Returns whether it replaced a usable value by a different one. */
bool wx_series_offer(struct wx_series *series, uint32_t row, wx_value value, enum wx_mark mark);

struct wx_merge_counts {
    uint64_t duplicates; /* rows whose stamp was there already */
    uint64_t clashes;    /* values replaced by different ones */
};

/* Lays `later`, whose facts started from the record's, over `record`, whose arrays must have room
 * for its rows too. Sets a byte in `*touched` for each row of the result that is new or changed,
 * and puts each earlier row's new place in `*moved_to`. */
void wx_record_merge(struct wx_record *record, const struct wx_record *later, struct arena *arena,
                     uint8_t **touched, uint32_t **moved_to, struct wx_merge_counts *counts);

#endif
