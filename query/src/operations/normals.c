#include "climate/subject.h"

static int run(const struct query_call *call, struct error *err)
{
    struct climate_subject subject;
    struct wx_base base;
    TRY(climate_subject(call, &subject, err));
    TRY(climate_base(call, subject.months, subject.count, &base, err));
    climate_state_completeness(call);

    int count = subject.count;
    struct wx_normal normals[WX_VARIABLE_COUNT][WX_WHOLE_YEAR + 1];
    struct query_column columns[2 + 2 * WX_VARIABLE_COUNT] = { { .name = "station" },
                                                               { .name = "month" } };
    for (int i = 0; i < count; i++) {
        const struct wx_variable *variable = &wx_variables[subject.variables[i]];
        wx_normals(subject.months[i], variable->aggregate, base, normals[i]);
        climate_explain_normals(call, subject.variables[i], base, normals[i]);
        columns[2 + i] = (struct query_column){ variable->name, QUERY_NUMBER, variable->unit };
        columns[2 + count + i] =
            (struct query_column){ arena_printf(call->arena, "%s_years", variable->name),
                                   QUERY_NUMBER, "years" };
    }

    query_table(call->result, "rows", NULL, columns, 2 + 2 * count);
    for (int month = 0; month <= WX_WHOLE_YEAR; month++) {
        struct query_cell cells[2 + 2 * WX_VARIABLE_COUNT] = {
            query_text(subject.station.id),
            month == WX_WHOLE_YEAR ? query_text("year") : query_integer(month + 1),
        };
        for (int i = 0; i < count; i++) {
            cells[2 + i] = query_real(normals[i][month].value, 2);
            cells[2 + count + i] = query_integer(normals[i][month].years);
        }
        TRY(query_row(call->result, cells, err));
    }
    return 0;
}

static const struct param params[] = {
    QUERY_PARAM_STATION, CLIMATE_PARAM_VARS, CLIMATE_PARAMS_BASE, { 0 }
};

const struct query_operation query_operation_normals = {
    .name = "normals",
    .summary = "Climate normals of each calendar month",
    .description = "A normal is the mean of a calendar month's valid values over the base period. "
                   "VAR_years says how many there were. The year needs all twelve months.",
    .examples = "isobar normals 83936\n"
                "isobar normals 83936 --vars precipitation --period 1961-1990 --min-years 10",
    .params = params,
    .run = run,
};
