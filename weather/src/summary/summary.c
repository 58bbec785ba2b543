/* Months from days, and years from months, by one roll-up. */
#include "weather/summary.h"

#include "base/memory.h"
#include "record/months.h"
#include "summary/compass.h"
#include "summary/days.h"
#include "summary/mean.h"

enum { MISSING_DAYS_LIMIT = 11, MISSING_IN_A_ROW_LIMIT = 5 };

/* The cells of a series from `first` up to `end`. */
struct stretch {
    const struct wx_series *series;
    size_t first, end;
};

/* Moves on to the cells before `end_row`, and says whether there are any. */
static bool stretch_advance(struct stretch *stretch, uint32_t end_row, size_t most)
{
    const struct wx_series *series = stretch->series;
    stretch->first = stretch->end;
    stretch->end =
        MIN(stretch->first + most, series->count); /* right at once, if none is missing */
    while (stretch->end > stretch->first && series->rows[stretch->end - 1] >= end_row)
        stretch->end--;
    return stretch->end > stretch->first;
}

struct measures {
    __int128 sum;
    wx_value lowest, highest;
};

static struct measures measure(const struct stretch *stretch)
{
    struct measures all = { 0, INT64_MAX, INT64_MIN };
    for (const wx_value *value = stretch->series->values + stretch->first,
                        *end = stretch->series->values + stretch->end;
         value < end; value++) {
        all.sum += *value;
        all.lowest = MIN(all.lowest, *value);
        all.highest = MAX(all.highest, *value);
    }
    return all;
}

static wx_value aggregate(const struct stretch *stretch, const struct measures *all,
                          enum wx_aggregate how)
{
    if (how == WX_MAXIMUM)
        return all->highest;
    if (how == WX_VECTOR_MEAN) {
        struct resultant sum = { 0 };
        for (size_t i = stretch->first; i < stretch->end; i++)
            resultant_add(&sum, compass_vector(stretch->series->values[i]), 1);
        return resultant_direction(sum);
    }
    if (all->sum != (wx_value)all->sum)
        return WX_NO_VALUE;
    return how == WX_TOTAL ? (wx_value)all->sum
                           : mean_of((wx_value)all->sum, (int)(stretch->end - stretch->first));
}

static bool is_complete_enough(const struct stretch *days, const wx_stamp *stamps,
                               const struct month *month, enum wx_aggregate how)
{
    int missing = month->length - (int)(days->end - days->first);
    if (how == WX_TOTAL || missing < MISSING_IN_A_ROW_LIMIT || missing >= MISSING_DAYS_LIMIT)
        return missing < (how == WX_TOTAL ? 1 : MISSING_IN_A_ROW_LIMIT);
    wx_day expected = month->first_day;
    for (size_t i = days->first; i < days->end; i++) {
        wx_day day = wx_stamp_day(stamps[days->series->rows[i]]);
        if (day - expected >= MISSING_IN_A_ROW_LIMIT)
            return false;
        expected = day + 1;
    }
    return month->first_day + month->length - expected < MISSING_IN_A_ROW_LIMIT;
}

static void put(struct wx_summary *summary, enum wx_statistic statistic, int id, size_t row,
                wx_value value)
{
    /* A compass has no lowest point. */
    bool is_meaningless = wx_variables[id].aggregate == WX_VECTOR_MEAN &&
                          (statistic == WX_LOWEST || statistic == WX_HIGHEST);
    if (value != WX_NO_VALUE && !is_meaningless)
        wx_series_append(&summary->series[statistic][id], (uint32_t)row, value);
}

static void roll_up_days(const struct wx_summary *days, struct months months, int id,
                         struct wx_summary *out)
{
    enum wx_aggregate how = wx_variables[id].aggregate;
    struct stretch stretch = { .series = &days->series[WX_VALUE][id] };
    for (size_t m = 0; stretch.end < stretch.series->count; m++) {
        const struct month *month = &months.of[m];
        if (!stretch_advance(&stretch, month->end, (size_t)month->length))
            continue;
        struct measures all = measure(&stretch);
        if (is_complete_enough(&stretch, days->stamps, month, how))
            put(out, WX_VALUE, id, m, aggregate(&stretch, &all, how));
        put(out, WX_LOWEST, id, m, all.lowest);
        put(out, WX_HIGHEST, id, m, all.highest);
        put(out, WX_DAY_COUNT, id, m, (wx_value)(stretch.end - stretch.first) * WX_ONE);
    }
}

static void roll_up_months(const struct wx_summary *months, const uint32_t *year_ends,
                           enum wx_statistic statistic, int id, struct wx_summary *out)
{
    struct stretch stretch = { .series = &months->series[statistic][id] };
    for (size_t y = 0; stretch.end < stretch.series->count; y++) {
        if (!stretch_advance(&stretch, year_ends[y], 12))
            continue;
        struct measures all = measure(&stretch);
        if (statistic == WX_DAY_COUNT)
            put(out, statistic, id, y, (wx_value)all.sum);
        else if (statistic != WX_VALUE)
            put(out, statistic, id, y, statistic == WX_LOWEST ? all.lowest : all.highest);
        else if (stretch.end - stretch.first == 12)
            put(out, statistic, id, y, aggregate(&stretch, &all, wx_variables[id].aggregate));
    }
}

static wx_day new_year(int year)
{
    return wx_day_of_date((struct wx_date){ year, 1, 1 });
}

void wx_summarise(const struct wx_record *record, const struct wx_findings *findings,
                  int first_year, int last_year, struct arena *arena,
                  struct wx_summary out[WX_PERIOD_COUNT])
{
    compass_prepare();
    /* A year's last day ends on the next one's first row. */
    struct grid grid = grid_of(record, new_year(first_year), new_year(last_year + 1), arena);
    days_summarise(record, findings, &grid, arena, &out[WX_DAYS]);

    struct months months = months_of(grid.days, grid.day_count, arena);
    struct wx_summary *monthly = &out[WX_MONTHS], *yearly = &out[WX_YEARS];
    *monthly = (struct wx_summary){ .row_count = months.count,
                                    .stamps = ARENA_ARRAY(arena, wx_stamp, months.count) };
    *yearly = (struct wx_summary){ .stamps = ARENA_ARRAY(arena, wx_stamp, months.count) };
    uint32_t *year_ends = ARENA_ARRAY(arena, uint32_t, months.count);
    for (uint32_t m = 0; m < months.count; m++) {
        monthly->stamps[m] = wx_stamp_of(months.of[m].first_day, WX_WHOLE_DAY);
        if (m == 0 || months.of[m].year != months.of[m - 1].year)
            yearly->stamps[yearly->row_count++] =
                wx_stamp_of(new_year(months.of[m].year), WX_WHOLE_DAY);
        year_ends[yearly->row_count - 1] = m + 1;
    }

    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (!out[WX_DAYS].series[WX_VALUE][id].count)
            continue;
        for (int statistic = 0; statistic < WX_STATISTIC_COUNT; statistic++) {
            monthly->series[statistic][id] = wx_series_new(monthly->row_count, arena);
            yearly->series[statistic][id] = wx_series_new(yearly->row_count, arena);
        }
        roll_up_days(&out[WX_DAYS], months, id, monthly);
        for (int statistic = 0; statistic < WX_STATISTIC_COUNT; statistic++)
            roll_up_months(monthly, year_ends, statistic, id, yearly);
    }
}
