#include "climate/subject.h"

#include <stdlib.h>

#include "base/buf.h"
#include "base/memory.h"
#include "query/series.h"

int climate_time_of(wx_stamp stamp, enum query_resolution by)
{
    if (by == QUERY_BY_DAY)
        return wx_stamp_day(stamp);
    struct wx_date date = wx_date_of_day(wx_stamp_day(stamp));
    return by == QUERY_BY_MONTH ? wx_month_number(date.year, date.month) : date.year;
}

const char *climate_time_text(const struct query_call *call, int time, enum query_resolution by)
{
    wx_day day = by == QUERY_BY_DAY     ? time
                 : by == QUERY_BY_MONTH ? wx_month_start(time)
                                        : wx_new_year(time);
    char text[QUERY_TIME_BYTES];
    size_t size = query_time_print(wx_stamp_of(day, WX_WHOLE_DAY), by, text);
    return arena_copy(call->arena, slice_of(text, size)).data;
}

int climate_read(const struct query_call *call, const struct query_station *station,
                 enum wx_variable_id variable, enum query_resolution by, struct query_range range,
                 struct wx_series *out, struct error *err)
{
    struct query_field field = { variable, QUERY_VALUE };
    struct query_series_request request = { station->id, by, range, &field, 1 };
    struct query_series *series = NULL;
    TRY(query_series_open(call->view, &request, &series, err));

    double *values = NULL;
    size_t capacity = 0;
    struct query_batch batch;
    int rc = 0;
    *out = (struct wx_series){ 0 };
    while ((rc = query_series_next(series, &batch, err)) > 0) {
        for (size_t row = 0; row < batch.count; row++) {
            int time = climate_time_of(batch.stamps[row], by);
            if (out->count == 0)
                out->first = time;
            ARRAY_RESERVE(values, capacity, time - out->first + 1);
            while (wx_series_end(*out) < time)
                values[out->count++] = NAN;
            values[out->count++] = climate_real(batch.values[0][row]);
        }
    }
    query_series_close(series);
    double *kept = ARENA_ARRAY(call->arena, double, out->count + 1);
    out->values = values ? memcpy(kept, values, out->count * sizeof *values) : kept;
    *out = wx_series_trim(*out);
    free(values);
    return rc;
}

int climate_arg_variables(const struct query_call *call, enum wx_variable_id out[WX_VARIABLE_COUNT],
                          struct error *err)
{
    int count = query_arg_variables(call, out, err);
    for (int i = 0; i < count; i++) {
        const struct wx_variable *variable = &wx_variables[out[i]];
        if (variable->aggregate == WX_VECTOR_MEAN || variable->aggregate == WX_NOT_AGGREGATED)
            return error_set(err, ERR_USAGE, "%s: %s has no such statistic%s",
                             args_label(call->args, "vars"), variable->name,
                             variable->aggregate == WX_VECTOR_MEAN ? "; see windrose" : "");
    }
    return count;
}

int climate_survey(const struct query_call *call, struct query_station *station, struct error *err)
{
    uint32_t variables = 0;
    TRY(query_station_variables(call->view, station, QUERY_BY_MONTH, &variables, err));
    station->variables = variables;
    return 0;
}

int climate_station(const struct query_call *call, struct query_station *out, struct error *err)
{
    TRY(query_station_find(call->view, args_text(call->args, "station"), call->arena, out, err));
    return climate_survey(call, out, err);
}

bool climate_observes(const struct query_station *station, enum wx_variable_id variable)
{
    return station->variables >> wx_variables[variable].daily & 1;
}

int climate_require(const struct query_station *station, enum wx_variable_id variable,
                    struct error *err)
{
    if (climate_observes(station, variable))
        return 0;
    return error_set(err, ERR_INPUT, "station %s has no %s", station->id,
                     wx_variables[variable].name);
}

int climate_subject(const struct query_call *call, struct climate_subject *out, struct error *err)
{
    static const enum wx_variable_id usual[] = { WX_MEAN_TEMP, WX_MAX_TEMP, WX_MIN_TEMP,
                                                 WX_PRECIPITATION };
    TRY(out->count = climate_arg_variables(call, out->variables, err));
    TRY(climate_station(call, &out->station, err));
    bool choose = out->count == 0;
    for (size_t i = 0; choose && i < COUNT_OF(usual); i++)
        if (climate_observes(&out->station, usual[i]))
            out->variables[out->count++] = usual[i];
    if (out->count == 0)
        return error_set(err, ERR_INPUT, "station %s has no temperature or rain; %s names others",
                         out->station.id, args_label(call->args, "vars"));

    for (int i = 0; i < out->count; i++) {
        TRY(climate_require(&out->station, out->variables[i], err));
        TRY(climate_read(call, &out->station, out->variables[i], QUERY_BY_MONTH, QUERY_ALL_TIME,
                         &out->months[i], err));
    }
    return 0;
}

static int read_period(const struct query_call *call, struct wx_years *out, struct error *err)
{
    struct query_range range;
    TRY(query_arg_period(call, "period", &range, err));
    *out = (struct wx_years){ climate_time_of(range.first, QUERY_BY_YEAR),
                              climate_time_of(range.last, QUERY_BY_YEAR) };
    if (wx_stamp_day(range.first) != wx_new_year(out->first) ||
        wx_stamp_day(range.last) != wx_new_year(out->last + 1) - 1)
        return error_set(err, ERR_USAGE, "%s must be whole years, such as 1961-1990",
                         args_label(call->args, "period"));
    return 0;
}

int climate_base(const struct query_call *call, const struct wx_series *months, int count,
                 struct wx_base *out, struct error *err)
{
    int asked = (int)args_integer(call->args, "min-years");
    if (args_given(call->args, "period"))
        TRY(read_period(call, &out->period, err));
    else
        out->period = wx_choose_period(months, count, asked);
    int years = wx_years_count(out->period);
    int standard = wx_standard_min_years(out->period);
    out->min_years = asked ? asked : standard;
    if (asked > years)
        return error_set(err, ERR_USAGE, "%s is %d, but %d-%d has only %d years",
                         args_label(call->args, "min-years"), asked, out->period.first,
                         out->period.last, years);

    query_rule(call->result, "period", "%d-%d", out->period.first, out->period.last);
    query_rule(call->result, "min_years", "%d of %d", out->min_years, years);
    if (out->min_years < standard)
        query_note(call->result,
                   "Provisional: %s accepts %d of the %d years, where the standard asks for %d.",
                   args_label(call->args, "min-years"), out->min_years, years, standard);
    return 0;
}

void climate_state_completeness(const struct query_call *call)
{
    query_rule(call->result, "completeness",
               "a month's total needs every day; its mean, fewer than 11 missing and fewer than 5 "
               "in a row; a year, 12 months");
}

void climate_explain_normals(const struct query_call *call, enum wx_variable_id variable,
                             struct wx_base base, const struct wx_normal *normals)
{
    struct buf thin = { 0 };
    for (int i = 0; i < 12; i++)
        if (isnan(normals[i].value))
            buf_printf(&thin, "%s%.3s %d", thin.size ? ", " : "", wx_month_name(i + 1),
                       normals[i].years);
    if (!thin.size && isnan(normals[WX_WHOLE_YEAR].value))
        buf_printf(&thin, "whole years %d", normals[WX_WHOLE_YEAR].years);
    if (thin.size)
        query_note(call->result,
                   "%s has no normal where %d-%d has fewer than %d valid years (%s), nor for the "
                   "year. %s or %s changes that.",
                   wx_variables[variable].name, base.period.first, base.period.last, base.min_years,
                   buf_text(&thin), args_label(call->args, "min-years"),
                   args_label(call->args, "period"));
    buf_release(&thin);
}

const char *climate_common_unit(const struct climate_subject *subject)
{
    const char *unit = wx_variables[subject->variables[0]].unit;
    for (int i = 1; i < subject->count; i++)
        if (strcmp(unit, wx_variables[subject->variables[i]].unit) != 0)
            return NULL;
    return unit;
}
