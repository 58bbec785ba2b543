/* A variable's daily values are painted in layers, each over the last: what its readings give, what
 * its own timed values give, what was published for the whole day, and what the user rejected. */
#include "summary/days.h"

#include "base/memory.h"
#include "record/cursor.h"
#include "summary/compass.h"
#include "summary/mean.h"

enum { HOUR = 60, SIX_HOURS = 6 * HOUR };

enum method { MEAN, HIGHEST, LOWEST, TOTAL, DIRECTION };

/* How a day's value comes from timed ones. Whatever is not listed is the mean of its readings. */
static const struct recipe {
    enum method method;
    bool covers_interval; /* its own timed values do; INMET's are then for their whole date */
    bool has_readings;    /* another variable's can stand in */
    enum wx_variable_id readings;
} recipes[WX_VARIABLE_COUNT] = {
    [WX_MAX_TEMP] = { HIGHEST, true, true, WX_TEMPERATURE },
    [WX_MIN_TEMP] = { LOWEST, true, true, WX_TEMPERATURE },
    [WX_MEAN_TEMP] = { MEAN, true, true, WX_TEMPERATURE },
    [WX_MEAN_HUMIDITY] = { MEAN, true, true, WX_HUMIDITY },
    [WX_MIN_HUMIDITY] = { LOWEST, true, true, WX_HUMIDITY },
    [WX_MEAN_WIND_SPEED] = { MEAN, true, true, WX_WIND_SPEED },
    [WX_WIND_GUST] = { .method = HIGHEST, .covers_interval = true },
    [WX_WIND_DIRECTION] = { .method = DIRECTION },
    [WX_PRECIPITATION] = { .method = TOTAL, .covers_interval = true },
    [WX_EVAPORATION] = { .method = TOTAL, .covers_interval = true },
    [WX_SUNSHINE] = { .method = TOTAL, .covers_interval = true },
    [WX_RADIATION] = { .method = TOTAL, .covers_interval = true },
    [WX_SNOWFALL] = { .method = TOTAL, .covers_interval = true },
};

struct tally {
    wx_value value; /* a sum, or an extreme */
    uint32_t parts, count;
};

struct painter {
    const struct wx_record *record;
    const struct grid *grid;
    struct tally *tallies;
    wx_value *days;               /* of the variable in hand, or WX_NO_VALUE */
    const wx_value *highs, *lows; /* the finished max_temp and min_temp, or NULL */
};

static struct wx_series timed(const struct painter *painter, enum wx_variable_id id)
{
    return grid_slice(painter->grid, &painter->record->series[WX_TIMED][id]);
}

static place place_at(const struct painter *painter, enum reach reach, uint32_t row)
{
    return painter->grid->places[reach][row - painter->grid->first_row];
}

static void paint_published(struct painter *painter, struct wx_series series)
{
    for (size_t i = 0; i < series.count; i++)
        painter->days[place_day(place_at(painter, REACH_DATE, series.rows[i]))] = series.values[i];
}

/* `last_weight` is how many times INMET's reading of 24 UTC counts. */
static void tally_up(struct painter *painter, struct wx_series series, enum reach reach,
                     enum method method, int last_weight)
{
    const int64_t weights[1 << PART_BITS] = { 1, 1, 1, 1, last_weight, 1, 1, 1, 1 };
    const place *places = painter->grid->places[reach];
    const uint32_t first_row = painter->grid->first_row;
    memset(painter->tallies, 0, (painter->grid->most_days + 1) * sizeof *painter->tallies);
    for (size_t i = 0; i < series.count; i++) {
        place at = places[series.rows[i] - first_row];
        struct tally *tally = &painter->tallies[place_day(at)];
        wx_value value = series.values[i];
        if (method == MEAN) /* unsigned, as what counts towards no day may overflow */
            tally->value =
                (wx_value)((uint64_t)tally->value + (uint64_t)(value * weights[place_part(at)]));
        else if (!tally->count || (method == HIGHEST ? value > tally->value : value < tally->value))
            tally->value = value;
        tally->parts |= place_part(at);
        tally->count++;
    }
}

static bool has_enough(const struct grid *grid, enum reach reach, size_t day, uint32_t parts,
                       uint32_t count)
{
    if (!grid->intervals)
        return parts == INMET_ALL;
    uint32_t interval = grid->intervals[day];
    bool is_spread = parts == ALL_QUARTERS || (reach == REACH_INTERVAL && interval > SIX_HOURS);
    return is_spread && 4 * count * interval >= 3 * WX_MINUTES_PER_DAY;
}

static void paint_statistic(struct painter *painter, struct wx_series series, enum reach reach,
                            enum method method)
{
    if (!series.count)
        return;
    tally_up(painter, series, reach, method, 1);
    for (size_t day = 0, count = painter->grid->day_count; day < count; day++) {
        const struct tally *tally = &painter->tallies[day];
        if (has_enough(painter->grid, reach, day, tally->parts, tally->count))
            painter->days[day] =
                method == MEAN ? mean_of(tally->value, (int)tally->count) : tally->value;
    }
}

/* `fixed_interval` is that of the amounts, or 0 for that of the day's readings. */
static void paint_total(struct painter *painter, struct wx_series series, int fixed_interval)
{
    const wx_stamp *stamps = painter->record->stamps;
    for (size_t first = 0, end; first < series.count; first = end) {
        uint32_t day = place_day(place_at(painter, REACH_INTERVAL, series.rows[first]));
        int interval = fixed_interval || day == painter->grid->most_days
                           ? fixed_interval
                           : painter->grid->intervals[day];
        wx_value total = series.values[first];
        bool is_regular = !fixed_interval || fixed_interval == HOUR ||
                          wx_stamp_minute(stamps[series.rows[first]]) == fixed_interval;
        for (end = first + 1; end < series.count &&
                              place_day(place_at(painter, REACH_INTERVAL, series.rows[end])) == day;
             end++) {
            is_regular &=
                wx_stamp_gap(stamps[series.rows[end - 1]], stamps[series.rows[end]]) == interval;
            total += series.values[end];
        }
        if (is_regular && (int)(end - first) * interval == WX_MINUTES_PER_DAY)
            painter->days[day] = total;
    }
}

struct wind_day {
    struct resultant by_speed, equally;
    bool lacks_speed;
    uint32_t day, parts, count;
};

static inline void paint_wind_day(struct painter *painter, const struct wind_day *wind)
{
    if (wind->count &&
        has_enough(painter->grid, REACH_INSTANT, wind->day, wind->parts, wind->count))
        painter->days[wind->day] =
            resultant_direction(wind->lacks_speed ? wind->equally : wind->by_speed);
}

static void paint_direction(struct painter *painter)
{
    struct wx_series directions = timed(painter, WX_WIND_DIRECTION),
                     speeds = timed(painter, WX_WIND_SPEED);
    struct cursor speed = cursor_of(&speeds);
    struct wind_day wind = { 0 };
    for (size_t i = 0; i < directions.count; i++) {
        place at = place_at(painter, REACH_INSTANT, directions.rows[i]);
        if (!place_part(at))
            continue;
        if (place_day(at) != wind.day) {
            paint_wind_day(painter, &wind);
            wind = (struct wind_day){ .day = place_day(at) };
        }
        struct heading_vector unit = compass_vector(directions.values[i]);
        resultant_add(&wind.equally, unit, 1);
        if (cursor_find_row(&speed, directions.rows[i]))
            resultant_add(&wind.by_speed, unit, (double)cursor_value(&speed));
        else
            wind.lacks_speed |= directions.values[i] != 0;
        wind.parts |= place_part(at);
        wind.count++;
    }
    paint_wind_day(painter, &wind);
}

/* (highest + lowest + T12 + 2 T24) / 5, for the days that have no published mean. */
static void paint_compensated_mean(struct painter *painter)
{
    struct wx_series readings = timed(painter, WX_TEMPERATURE);
    for (size_t i = 0; painter->highs && painter->lows && i < readings.count; i++) {
        place noon = place_at(painter, REACH_INSTANT, readings.rows[i]);
        uint32_t day = place_day(noon);
        if (place_part(noon) != INMET_12 || painter->highs[day] == WX_NO_VALUE ||
            painter->lows[day] == WX_NO_VALUE)
            continue;
        for (size_t next = i + 1; next < readings.count; next++) {
            place at = place_at(painter, REACH_INSTANT, readings.rows[next]);
            if (place_part(at) == INMET_24 && place_day(at) == day)
                painter->days[day] = mean_of(painter->highs[day] + painter->lows[day] +
                                                 readings.values[i] + 2 * readings.values[next],
                                             5);
            if (place_part(at) && place_part(at) != INMET_18)
                break;
        }
    }
}

static void paint_inmet_mean(struct painter *painter, struct wx_series readings, int last_weight)
{
    if (!readings.count)
        return;
    tally_up(painter, readings, REACH_INSTANT, MEAN, last_weight);
    for (size_t day = 0, count = painter->grid->day_count; day < count; day++) {
        const struct tally *tally = &painter->tallies[day];
        if (tally->parts == INMET_ALL) /* dividing by a constant is far faster */
            painter->days[day] =
                last_weight == 2 ? mean_of(tally->value, 4) : mean_of(tally->value, 3);
    }
}

static void paint_by_inmet_rule(struct painter *painter, enum wx_variable_id id)
{
    const struct recipe *recipe = &recipes[id];
    if (id == WX_MEAN_TEMP)
        paint_compensated_mean(painter);
    else if (recipe->method == MEAN)
        paint_inmet_mean(painter, timed(painter, recipe->has_readings ? recipe->readings : id),
                         id == WX_MEAN_HUMIDITY ? 2 : 1);
    if (recipe->covers_interval)
        paint_published(painter, timed(painter, id));
}

static void paint_by_intervals(struct painter *painter, enum wx_variable_id id)
{
    const struct recipe *recipe = &recipes[id];
    if (id == WX_PRECIPITATION)
        paint_total(painter, timed(painter, WX_PRECIPITATION_6H), SIX_HOURS);
    if (recipe->has_readings)
        paint_statistic(painter, timed(painter, recipe->readings), REACH_INSTANT, recipe->method);
    if (recipe->method == TOTAL)
        paint_total(painter, timed(painter, id),
                    painter->record->day_rule == WX_RULE_REGULAR ? 0 : HOUR);
    else
        paint_statistic(painter, timed(painter, id),
                        recipe->covers_interval ? REACH_INTERVAL : REACH_INSTANT, recipe->method);
}

static void paint_whole_days(struct painter *painter, const struct wx_findings *findings,
                             enum wx_variable_id id)
{
    const struct wx_record *record = painter->record;
    const struct grid *grid = painter->grid;
    paint_published(painter, grid_slice(grid, &record->series[WX_DAILY][id]));
    for (const struct wx_finding *finding = findings->of; finding < findings->of + findings->count;
         finding++)
        if (finding->mark == WX_REJECTED && finding->variable == id &&
            finding->row >= grid->first_row && finding->row < grid->end_row &&
            wx_stamp_span(record->stamps[finding->row]) == WX_DAILY)
            painter->days[place_day(place_at(painter, REACH_DATE, finding->row))] = WX_NO_VALUE;
}

static void paint(struct painter *painter, const struct wx_findings *findings,
                  enum wx_variable_id id)
{
    for (size_t day = 0, count = painter->grid->day_count; day < count; day++)
        painter->days[day] = WX_NO_VALUE;
    if (recipes[id].method == DIRECTION)
        paint_direction(painter);
    else if (painter->record->day_rule == WX_RULE_INMET)
        paint_by_inmet_rule(painter, id);
    else
        paint_by_intervals(painter, id);

    if (recipes[id].has_readings && wx_variables[recipes[id].readings].daily == id)
        paint_whole_days(painter, findings, recipes[id].readings);
    paint_whole_days(painter, findings, id);
    /* A day that was published as calm has no direction. */
    for (size_t day = 0; id == WX_WIND_DIRECTION && day < painter->grid->day_count; day++)
        painter->days[day] = painter->days[day] ? painter->days[day] : WX_NO_VALUE;
}

static bool may_have_days(const struct wx_record *record, enum wx_variable_id id)
{
    enum wx_variable_id other = recipes[id].has_readings ? recipes[id].readings
                                : id == WX_PRECIPITATION ? WX_PRECIPITATION_6H
                                                         : id;
    size_t cells = 0;
    for (int span = 0; span < WX_SPAN_COUNT; span++)
        cells += record->series[span][id].count + record->series[span][other].count;
    return cells && wx_variables[id].daily == id && wx_variables[id].aggregate != WX_NOT_AGGREGATED;
}

/* Leaves out the days without a value. */
static struct wx_series gather(const wx_value *days, size_t count, struct arena *arena)
{
    struct wx_series series = { .rows = ARENA_ARRAY(arena, uint32_t, count),
                                .values = ARENA_ARRAY(arena, wx_value, count) };
    size_t kept = 0;
#pragma GCC unroll 4
    for (uint32_t day = 0; day < (uint32_t)count; day++) {
        wx_value value = days[day];
        series.rows[kept] = day;
        series.values[kept] = value;
        kept += value != WX_NO_VALUE;
    }
    series.count = kept;
    return series;
}

void days_summarise(const struct wx_record *record, const struct wx_findings *findings,
                    const struct grid *grid, struct arena *arena, struct wx_summary *out)
{
    *out = (struct wx_summary){ .row_count = grid->day_count, .stamps = grid->days };
    struct painter painter = { record, grid,
                               .tallies = ARENA_ARRAY(arena, struct tally, grid->most_days + 1) };
    wx_value *shared_days = ARENA_ARRAY(arena, wx_value, grid->most_days + 1);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (!may_have_days(record, id))
            continue;
        bool is_extreme = id == WX_MAX_TEMP || id == WX_MIN_TEMP;
        painter.days = is_extreme ? ARENA_ARRAY(arena, wx_value, grid->most_days + 1) : shared_days;
        paint(&painter, findings, id);
        if (is_extreme)
            *(id == WX_MAX_TEMP ? &painter.highs : &painter.lows) = painter.days;
        out->series[WX_VALUE][id] = gather(painter.days, grid->day_count, arena);
    }
}
