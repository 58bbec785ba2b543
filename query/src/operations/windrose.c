#include "weather/windrose.h"

#include <stdlib.h>

#include "base/memory.h"
#include "climate/subject.h"
#include "query/series.h"

enum { DIRECTION, CALM, SPEED, MEAN_SPEED, FIELD_COUNT };

struct rose {
    struct wx_rose counts;
    wx_day first, last;
};

/* A month with speeds but no vane would shrink every share and swell the calms, so a month counts
 * only once it has shown a direction or a reported calm. */
struct gatherer {
    struct rose kept, with_month;
    wx_stamp month_end;
    bool has_vane;
    int64_t left_out;
};

static bool has_directions(const struct rose *rose)
{
    return rose->counts.count > rose->counts.calms + rose->counts.undirected;
}

static void end_month(struct gatherer *gatherer)
{
    if (gatherer->has_vane)
        gatherer->kept = gatherer->with_month;
    gatherer->left_out += gatherer->with_month.counts.count - gatherer->kept.counts.count;
    gatherer->with_month = gatherer->kept;
    gatherer->has_vane = false;
}

static void gather(struct gatherer *gatherer, wx_stamp stamp, wx_value direction, wx_value speed,
                   bool calm)
{
    if (direction == QUERY_MISSING && speed == QUERY_MISSING && !calm)
        return;
    if (stamp >= gatherer->month_end) {
        end_month(gatherer);
        gatherer->month_end = wx_stamp_of(wx_stamp_day(query_time_next(stamp, QUERY_BY_MONTH)), 0);
    }
    struct rose *rose = &gatherer->with_month;
    rose->last = wx_stamp_day(stamp);
    if (rose->counts.count == 0)
        rose->first = rose->last;
    gatherer->has_vane |= calm || direction != QUERY_MISSING;
    wx_rose_add(&rose->counts, climate_real(direction), climate_real(speed), calm);
}

/* Readings and whole days' values are never mixed. */
static void add_batch(const struct query_batch *batch, bool means_are_daily,
                      struct gatherer *readings, struct gatherer *days)
{
    for (size_t row = 0; row < batch->count; row++) {
        bool whole_day = wx_stamp_minute(batch->stamps[row]) == WX_WHOLE_DAY;
        wx_value speed = batch->values[SPEED][row];
        if (speed == QUERY_MISSING && (whole_day || !means_are_daily))
            speed = batch->values[MEAN_SPEED][row];
        gather(whole_day ? days : readings, batch->stamps[row], batch->values[DIRECTION][row],
               speed, batch->values[CALM][row] > 0);
    }
}

static int read_rose(const struct query_call *call, const struct query_station *station,
                     struct query_range range, struct rose *out, struct error *err)
{
    static const struct query_field fields[FIELD_COUNT] = {
        [DIRECTION].variable = WX_WIND_DIRECTION,
        [CALM].variable = WX_WIND_CALM,
        [SPEED].variable = WX_WIND_SPEED,
        [MEAN_SPEED].variable = WX_MEAN_WIND_SPEED,
    };
    struct query_series_request request = { station->id, QUERY_BY_OBSERVATION, range, fields,
                                            FIELD_COUNT };
    struct query_series *series = NULL;
    TRY(query_series_open(call->view, &request, &series, err));
    /* INMET puts the day's mean speed on the row of a reading. */
    bool means_are_daily = station->day_rule && !strcmp(station->day_rule, "inmet");
    struct gatherer readings = { 0 };
    readings.kept.counts.sector_count = (int)strtol(args_text(call->args, "sectors"), NULL, 10);
    readings.with_month = readings.kept;
    struct gatherer days = readings;
    struct query_batch batch;
    int rc = 0;
    while ((rc = query_series_next(series, &batch, err)) > 0)
        add_batch(&batch, means_are_daily, &readings, &days);
    query_series_close(series);
    TRY(rc);

    end_month(&readings);
    end_month(&days);
    const struct gatherer *chosen = has_directions(&readings.kept) ? &readings : &days;
    const char *kind = chosen == &readings ? "readings" : "daily values";
    *out = chosen->kept;
    if (!has_directions(out))
        return error_set(err, ERR_INPUT, "station %s has no wind directions%s", station->id,
                         range.first > 0 || range.last < UINT32_MAX ? " in that time" : "");
    query_rule(call->result, "period", "%s to %s",
               climate_time_text(call, out->first, QUERY_BY_DAY),
               climate_time_text(call, out->last, QUERY_BY_DAY));
    query_rule(call->result, "shares",
               "of all %s; calms, and winds without a direction, are in no sector", kind);
    if (chosen->left_out)
        query_note(call->result, "%lld %s are left out, from months without any direction.",
                   (long long)chosen->left_out, kind);
    return 0;
}

static struct query_cell share(const struct wx_rose *rose, int64_t count)
{
    return query_real(100 * (double)count / (double)rose->count, 2);
}

static const char *compass_point(int sector, int count)
{
    static const char *const points[] = { "N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE",
                                          "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW" };
    return sector * 16 % count == 0 ? points[sector * 16 / count] : NULL;
}

static int write_sectors(const struct query_call *call, const char *station,
                         const struct wx_rose *rose, struct error *err)
{
    enum { FIXED = 5 };
    struct query_column columns[FIXED + WX_ROSE_CLASSES] = {
        { "station", QUERY_TEXT, NULL },  { "direction", QUERY_NUMBER, "degrees" },
        { "sector", QUERY_TEXT, NULL },   { "count", QUERY_NUMBER, NULL },
        { "percent", QUERY_NUMBER, "%" },
    };
    for (int i = 0, low = 0; i < WX_ROSE_CLASSES; i++, low += WX_ROSE_CLASS_WIDTH) {
        const char *name = i + 1 < WX_ROSE_CLASSES ? arena_printf(call->arena, "speed_%d_%d", low,
                                                                  low + WX_ROSE_CLASS_WIDTH)
                                                   : arena_printf(call->arena, "speed_%d_up", low);
        columns[FIXED + i] = (struct query_column){ name, QUERY_NUMBER, "%" };
    }
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    for (int i = 0; i < rose->sector_count; i++) {
        const struct wx_rose_sector *sector = &rose->sectors[i];
        struct query_cell cells[COUNT_OF(columns)] = {
            query_text(station),
            query_real(i ? 360.0 * i / rose->sector_count : 360, 1),
            query_text(compass_point(i, rose->sector_count)),
            query_integer(sector->count),
            share(rose, sector->count),
        };
        for (int j = 0; j < WX_ROSE_CLASSES; j++)
            cells[FIXED + j] = share(rose, sector->classes[j]);
        TRY(query_row(call->result, cells, err));
    }
    query_rule(call->result, "speeds", "in m/s; a class includes its lower end");
    return 0;
}

static int write_summary(const struct query_call *call, const struct wx_rose *rose,
                         struct error *err)
{
    static const struct query_column columns[] = {
        { "count", QUERY_NUMBER, NULL },
        { "calm", QUERY_NUMBER, "%" },
        { "no_direction", QUERY_NUMBER, "%" },
        { "prevailing_direction", QUERY_NUMBER, "degrees" },
        { "vector_direction", QUERY_NUMBER, "degrees" },
        { "vector_speed", QUERY_NUMBER, "m/s" },
        { "mean_speed", QUERY_NUMBER, "m/s" },
    };
    struct wx_rose_summary summary = wx_rose_summarise(rose);
    const struct query_cell cells[] = {
        query_integer(rose->count),
        share(rose, rose->calms),
        share(rose, rose->undirected),
        query_real(summary.prevailing_direction, 1),
        query_real(summary.vector_direction, 0),
        query_real(summary.vector_speed, 2),
        query_real(summary.mean_speed, 2),
    };
    if (isnan(summary.prevailing_direction))
        query_note(call->result, "No direction prevails: no sector has over %.3g%% of the winds.",
                   160.0 / rose->sector_count);
    if (isnan(summary.vector_direction))
        query_note(call->result, "The winds cancel, so their mean has no direction.");
    if (isnan(summary.vector_speed))
        query_note(call->result, "No direction has a speed, so all count alike in the mean.");
    query_table(call->result, "summary", "Summary", columns, COUNT_OF(columns));
    return query_row(call->result, cells, err);
}

static int run(const struct query_call *call, struct error *err)
{
    struct query_range range;
    struct query_station station;
    struct rose rose;
    TRY(query_arg_range(call, &range, err));
    TRY(query_station_find(call->view, args_text(call->args, "station"), call->arena, &station,
                           err));
    TRY(read_rose(call, &station, range, &rose, err));
    TRY(write_sectors(call, station.id, &rose.counts, err));
    return write_summary(call, &rose.counts, err);
}

static const struct param params[] = {
    QUERY_PARAM_STATION,
    QUERY_PARAMS_RANGE,
    { "sectors", "8|12|16|36", "How many sectors", PARAM_CHOICE, .fallback = "8" },
    { 0 },
};

const struct query_operation query_operation_windrose = {
    .name = "windrose",
    .summary = "How often and how hard the wind blows from each direction",
    .description = "Counts readings by sector and speed, with calms apart, and averages the "
                   "directions as vectors. Directions given in tens of degrees divide evenly only "
                   "into 12 or 36 sectors.",
    .examples = "isobar windrose 83936\n"
                "isobar windrose 83936 --from 2000 --sectors 12",
    .params = params,
    .run = run,
};
