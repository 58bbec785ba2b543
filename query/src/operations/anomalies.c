#include "base/memory.h"
#include "climate/subject.h"

struct request {
    struct climate_subject subject;
    struct wx_base base;
    enum query_resolution by;
    struct wx_series values[WX_VARIABLE_COUNT];
};

static int write_variable(const struct query_call *call, const struct request *request, int place,
                          struct error *err)
{
    const struct climate_subject *subject = &request->subject;
    const struct wx_variable *variable = &wx_variables[subject->variables[place]];
    struct wx_series values = request->values[place];
    struct wx_normal normals[WX_WHOLE_YEAR + 1];
    wx_normals(subject->months[place], variable->aggregate, request->base, normals);
    climate_explain_normals(call, subject->variables[place], request->base, normals);

    for (int time = values.first; time < wx_series_end(values); time++) {
        struct wx_normal normal =
            normals[request->by == QUERY_BY_MONTH ? time % 12 : WX_WHOLE_YEAR];
        double value = wx_series_at(values, time);
        const struct query_cell cells[] = {
            query_text(subject->station.id),
            query_text(climate_time_text(call, time, request->by)),
            query_text(variable->name),
            query_real(value, 2),
            query_real(normal.value, 2),
            query_real(value - normal.value, 2),
            query_real(variable->aggregate == WX_TOTAL ? 100 * value / normal.value : NAN, 1),
            query_integer(normal.years),
            query_text(variable->unit),
        };
        TRY(query_row(call->result, cells, err));
    }
    int present = wx_series_present(values);
    const char *periods = request->by == QUERY_BY_MONTH ? "months" : "years";
    if (present == 0)
        query_note(call->result, "%s has no complete %s.", variable->name, periods);
    else if (present < values.count)
        query_note(call->result, "%s is blank in %d of %d %s, which are incomplete.",
                   variable->name, values.count - present, values.count, periods);
    return 0;
}

static int run(const struct query_call *call, struct error *err)
{
    struct request request = { .by = QUERY_BY_MONTH + args_choice(call->args, "by") };
    struct climate_subject *subject = &request.subject;
    struct query_range range;
    TRY(query_arg_range(call, &range, err));
    TRY(climate_subject(call, subject, err));
    TRY(climate_base(call, subject->months, subject->count, &request.base, err));
    for (int i = 0; i < subject->count; i++)
        TRY(climate_read(call, &subject->station, subject->variables[i], request.by, range,
                         &request.values[i], err));
    climate_state_completeness(call);

    const char *unit = climate_common_unit(subject);
    const struct query_column columns[] = {
        { "station", QUERY_TEXT, NULL },
        { "time", QUERY_TIME, NULL },
        { "variable", QUERY_TEXT, NULL },
        { "value", QUERY_NUMBER, unit },
        { "normal", QUERY_NUMBER, unit },
        { "anomaly", QUERY_NUMBER, unit },
        { "percent_of_normal", QUERY_NUMBER, "%" },
        { "normal_years", QUERY_NUMBER, "years" },
        { "unit", QUERY_TEXT, NULL },
    };
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    for (int i = 0; i < subject->count; i++)
        TRY(write_variable(call, &request, i, err));
    return 0;
}

static const struct param params[] = {
    QUERY_PARAM_STATION,
    CLIMATE_PARAM_VARS,
    { "by", "month|year", "The step", PARAM_CHOICE, .fallback = "month" },
    QUERY_PARAMS_RANGE,
    CLIMATE_PARAMS_BASE,
    { 0 },
};

const struct query_operation query_operation_anomalies = {
    .name = "anomalies",
    .summary = "Months or years against their normals",
    .description = "An anomaly is a value less the normal of its calendar month, or of the year. "
                   "A total is also given as a percentage of its normal.",
    .examples = "isobar anomalies 83936 --vars precipitation --from 2010\n"
                "isobar anomalies 83936 --vars max_temp --by year --min-years 10 --output chart",
    .params = params,
    .has_series = true,
    .run = run,
};
