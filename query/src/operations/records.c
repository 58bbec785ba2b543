#include "base/memory.h"
#include "climate/subject.h"

static int write_records(const struct query_call *call, const struct climate_subject *subject,
                         int place, struct query_cell month, struct wx_extremes extremes,
                         struct error *err)
{
    enum query_resolution by = QUERY_BY_DAY + args_choice(call->args, "by");
    const struct wx_variable *variable = &wx_variables[subject->variables[place]];
    struct query_cell cells[11] = {
        query_text(subject->station.id),     query_text(variable->name), month,
        [9] = query_integer(extremes.count), query_text(variable->unit),
    };
    const struct wx_record records[] = { extremes.highest, extremes.lowest };
    for (int i = 0; extremes.count > 0 && i < 2; i++) {
        cells[3 + 2 * i] = query_real(records[i].value, 6);
        cells[4 + 2 * i] = query_text(climate_time_text(call, records[i].time, by));
        cells[7 + i] = query_integer(records[i].ties);
    }
    return query_row(call->result, cells, err);
}

static int write_variable(const struct query_call *call, const struct climate_subject *subject,
                          int place, enum query_resolution by, struct wx_series values,
                          struct error *err)
{
    if (by != QUERY_BY_YEAR) {
        struct wx_extremes months[12] = { 0 };
        for (int time = values.first; time < wx_series_end(values); time++)
            wx_extremes_add(
                &months[by == QUERY_BY_DAY ? wx_date_of_day(time).month - 1 : time % 12], time,
                wx_series_at(values, time));
        for (int i = 0; i < 12; i++)
            TRY(write_records(call, subject, place, query_integer(i + 1), months[i], err));
    }
    const char *name = wx_variables[subject->variables[place]].name;
    if (values.count > 0)
        query_rule(call->result, arena_printf(call->arena, "%s_period", name), "%s to %s",
                   climate_time_text(call, values.first, by),
                   climate_time_text(call, wx_series_end(values) - 1, by));
    else
        query_note(call->result, "%s has no valid %s.", name, args_text(call->args, "by"));
    return write_records(call, subject, place, query_text("year"), wx_series_extremes(values), err);
}

static int run(const struct query_call *call, struct error *err)
{
    enum query_resolution by = QUERY_BY_DAY + args_choice(call->args, "by");
    struct climate_subject subject;
    struct query_range range;
    struct wx_series values[WX_VARIABLE_COUNT];
    TRY(query_arg_range(call, &range, err));
    TRY(climate_subject(call, &subject, err));
    for (int i = 0; i < subject.count; i++)
        TRY(climate_read(call, &subject.station, subject.variables[i], by, range, &values[i], err));
    query_rule(call->result, "records",
               "of single %ss, dated by their first occurrence; values that failed quality control "
               "are left out, and suspect ones count",
               args_text(call->args, "by"));
    if (by != QUERY_BY_DAY)
        climate_state_completeness(call);

    const char *unit = climate_common_unit(&subject);
    const struct query_column columns[] = {
        { "station", QUERY_TEXT, NULL },       { "variable", QUERY_TEXT, NULL },
        { "month", QUERY_TEXT, NULL },         { "highest", QUERY_NUMBER, unit },
        { "highest_time", QUERY_TIME, NULL },  { "lowest", QUERY_NUMBER, unit },
        { "lowest_time", QUERY_TIME, NULL },   { "highest_ties", QUERY_NUMBER, NULL },
        { "lowest_ties", QUERY_NUMBER, NULL }, { "count", QUERY_NUMBER, NULL },
        { "unit", QUERY_TEXT, NULL },
    };
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    for (int i = 0; i < subject.count; i++)
        TRY(write_variable(call, &subject, i, by, values[i], err));
    return 0;
}

static const struct param params[] = {
    QUERY_PARAM_STATION,
    CLIMATE_PARAM_VARS,
    { "by", "day|month|year", "Whose records", PARAM_CHOICE, .fallback = "day" },
    QUERY_PARAMS_RANGE,
    { 0 },
};

const struct query_operation query_operation_records = {
    .name = "records",
    .summary = "The highest and lowest days, months or years",
    .description = "Gives the records of each calendar month, then those of the whole year. "
                   "'count' is the number of values that competed, and 'ties' how often a record "
                   "was equalled.",
    .examples = "isobar records 83936\n"
                "isobar records 83936 --vars precipitation --by month --from 1991",
    .params = params,
    .run = run,
};
