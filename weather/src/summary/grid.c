#include "summary/grid.h"

#include "base/memory.h"
#include "record/months.h"

enum { HOUR = 60, QUARTER = WX_MINUTES_PER_DAY / 4 };

static uint32_t first_row_from(const struct wx_record *record, wx_day day)
{
    return wx_record_seek(record, wx_stamp_of(MAX(day, 0), 0));
}

/* The commonest gap of a day or less that a timed row of the month starts or ends. */
static int observed_interval(const struct wx_record *record, const struct month *month)
{
    uint16_t tally[WX_MINUTES_PER_DAY + 1] = { 0 };
    wx_stamp start = wx_stamp_of(month->first_day, 0),
             stop = wx_stamp_of(month->first_day + month->length, 0);
    wx_stamp previous = UINT32_MAX;
    int best = 0;
    for (uint32_t row = first_row_from(record, month->first_day - 1); row < record->row_count;
         row++) {
        wx_stamp stamp = record->stamps[row];
        if (wx_stamp_span(stamp) == WX_DAILY && stamp < stop + wx_stamp_of(1, 0))
            continue;
        int gap = previous < stamp && stamp >= start && wx_stamp_span(stamp) == WX_TIMED
                      ? wx_stamp_gap(previous, stamp)
                      : INT32_MAX;
        if (gap <= WX_MINUTES_PER_DAY &&
            (++tally[gap] > tally[best] || (tally[gap] == tally[best] && gap < best)))
            best = gap;
        if (stamp >= stop)
            break;
        previous = stamp;
    }
    return best;
}

/* Gives the row its day, adding that to the grid if it is new. A row at 00:00 may count towards
 * the day before, which is then added too. */
static inline uint32_t enter_day(struct grid *grid, wx_stamp stamp)
{
    wx_stamp day = stamp | WX_WHOLE_DAY, eve = day - wx_stamp_of(1, 0);
    wx_stamp last = grid->day_count ? grid->days[grid->day_count - 1] : 0;
    if (last != day) {
        if (wx_stamp_minute(stamp) == 0 && last != eve && stamp > 0)
            grid->days[grid->day_count++] = eve;
        grid->days[grid->day_count++] = day;
    }
    return (uint32_t)grid->day_count - 1;
}

static place place_of(uint32_t day, uint32_t part)
{
    return day << PART_BITS | part;
}

static void place_inmet_rows(const struct wx_record *record, struct grid *grid, place nowhere)
{
    for (uint32_t row = grid->first_row, i = 0; row < grid->end_row; row++, i++) {
        wx_stamp stamp = record->stamps[row];
        uint32_t day = enter_day(grid, stamp);
        int minute = wx_stamp_minute(stamp);
        grid->places[REACH_DATE][i] = place_of(day, 0);
        grid->places[REACH_INSTANT][i] = minute == 12 * HOUR        ? place_of(day, INMET_12)
                                         : minute == 18 * HOUR      ? place_of(day, INMET_18)
                                         : minute == 0 && stamp > 0 ? place_of(day - 1, INMET_24)
                                                                    : nowhere;
    }
    grid->places[REACH_INTERVAL] = grid->places[REACH_INSTANT];
}

static void place_month(const struct wx_record *record, struct grid *grid, uint32_t from,
                        uint32_t to, int interval, place nowhere)
{
    for (uint32_t i = from; i < to; i++) {
        wx_stamp stamp = record->stamps[grid->first_row + i];
        uint32_t day = enter_day(grid, stamp);
        int minute = wx_stamp_minute(stamp);
        grid->intervals[day] = (uint16_t)interval;
        grid->places[REACH_DATE][i] = place_of(day, 0);
        if (minute == WX_WHOLE_DAY)
            continue;

        place own = place_of(day, 1U << minute / QUARTER), ending = own;
        if (minute > 0)
            ending = place_of(day, 1U << (minute - 1) / QUARTER);
        else if (interval < WX_MINUTES_PER_DAY)
            ending = stamp > 0 ? place_of(day - 1, 1U << 3) : nowhere;
        grid->places[REACH_INSTANT][i] =
            wx_rule_closes_at_midnight(record->day_rule) ? ending : own;
        grid->places[REACH_INTERVAL][i] = ending;
    }
}

struct grid grid_of(const struct wx_record *record, wx_day first, wx_day last, struct arena *arena)
{
    struct grid grid = { .first_row = first_row_from(record, first),
                         .end_row = first_row_from(record, last + 1) };
    const wx_stamp *stamps = record->stamps + grid.first_row;
    size_t rows = grid.end_row - grid.first_row;
    grid.most_days =
        rows ? MIN(2 * rows, (size_t)(wx_stamp_day(stamps[rows - 1]) - wx_stamp_day(stamps[0])) + 2)
             : 0;
    grid.days = ARENA_ARRAY(arena, wx_stamp, grid.most_days);
    for (int reach = 0; reach < REACH_COUNT; reach++)
        grid.places[reach] = ARENA_ARRAY(arena, place, rows);

    place nowhere = place_of((uint32_t)grid.most_days, 0);
    if (record->day_rule == WX_RULE_INMET) {
        place_inmet_rows(record, &grid, nowhere);
        return grid;
    }
    bool is_hourly = record->day_rule == WX_RULE_HOURLY || record->day_rule == WX_RULE_HOUR_ENDING;
    bool is_timed = false;
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        is_timed |= record->series[WX_TIMED][id].count > 0;
    grid.intervals = arena_calloc(arena, grid.most_days, sizeof *grid.intervals);
    struct months months = months_of(stamps, rows, arena);
    for (uint32_t m = 0, from = 0; m < months.count; from = months.of[m++].end) {
        int interval = is_hourly || !is_timed ? HOUR : observed_interval(record, &months.of[m]);
        place_month(record, &grid, from, months.of[m].end, interval, nowhere);
    }
    return grid;
}

struct wx_series grid_slice(const struct grid *grid, const struct wx_series *series)
{
    if (!series->count)
        return *series;
    size_t first = wx_series_seek(series, grid->first_row);
    return (struct wx_series){ wx_series_seek(series, grid->end_row) - first, series->rows + first,
                               series->values + first, NULL };
}
