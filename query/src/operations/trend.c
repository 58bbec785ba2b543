#include "weather/trend.h"

#include "base/memory.h"
#include "climate/subject.h"

static const double SIGNIFICANT = 0.05;

struct answer {
    const struct wx_variable *variable;
    struct wx_series years;
    struct wx_trend trend;
    bool found; /* whether the years allow a trend */
};

static void warn(const struct query_call *call, const struct answer *answer)
{
    const struct wx_trend *trend = &answer->trend;
    const char *name = answer->variable->name;
    if (trend->pettitt_p_value < SIGNIFICANT)
        query_note(call->result,
                   "%s shifts after %d (Pettitt, p = %.2g). A steady trend does that too, but so "
                   "does a move or a new instrument: check the station's history.",
                   name, trend->pettitt.year, trend->pettitt_p_value);
    if (trend->p_value < SIGNIFICANT && trend->autocorrelation > 0 &&
        !(trend->adjusted_p_value < SIGNIFICANT))
        query_note(
            call->result,
            "%s: each year resembles the last (r = %.2f). On the %.0f independent years that "
            "this leaves, the trend is not significant.",
            name, trend->autocorrelation, trend->effective_years);
}

static int write_trend(const struct query_call *call, const char *station,
                       const struct answer *answer, struct error *err)
{
    const struct wx_trend *trend = &answer->trend;
    struct query_cell cells[] = {
        query_text(station),
        query_text(answer->variable->name),
        query_integer(wx_series_present(answer->years)),
        query_real(10 * trend->ols.slope, 5),
        query_real(10 * trend->sen.slope, 5),
        query_real(trend->p_value, 10),
        query_text(answer->variable->unit),
        answer->years.count ? query_integer(answer->years.first) : QUERY_NO_CELL,
        answer->years.count ? query_integer(wx_series_end(answer->years) - 1) : QUERY_NO_CELL,
        query_real(10 * trend->ols.low, 5),
        query_real(10 * trend->ols.high, 5),
        query_real(10 * trend->sen.low, 5),
        query_real(10 * trend->sen.high, 5),
    };
    for (size_t i = 3; !answer->found && i < COUNT_OF(cells); i++)
        if (i < 6 || i > 8)
            cells[i] = QUERY_NO_CELL;
    return query_row(call->result, cells, err);
}

static int write_trends(const struct query_call *call, const struct climate_subject *subject,
                        const struct answer *answers, struct error *err)
{
    const char *common = climate_common_unit(subject);
    const char *unit = common ? arena_printf(call->arena, "%s/decade", common) : NULL;
    const struct query_column columns[] = {
        { "station", QUERY_TEXT, NULL },
        { "variable", QUERY_TEXT, NULL },
        { "years", QUERY_NUMBER, NULL },
        { "ols_per_decade", QUERY_NUMBER, unit },
        { "sen_per_decade", QUERY_NUMBER, unit },
        { "p_value", QUERY_NUMBER, NULL },
        { "unit", QUERY_TEXT, NULL },
        { "first", QUERY_NUMBER, NULL },
        { "last", QUERY_NUMBER, NULL },
        { "ols_low95", QUERY_NUMBER, unit },
        { "ols_high95", QUERY_NUMBER, unit },
        { "sen_low95", QUERY_NUMBER, unit },
        { "sen_high95", QUERY_NUMBER, unit },
    };
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    for (int i = 0; i < subject->count; i++)
        TRY(write_trend(call, subject->station.id, &answers[i], err));
    return 0;
}

static int write_tests(const struct query_call *call, const struct answer *answers, int count,
                       struct error *err)
{
    static const struct query_column columns[] = {
        { "variable", QUERY_TEXT, NULL },
        { "kendall_s", QUERY_NUMBER, NULL },
        { "autocorrelation", QUERY_NUMBER, NULL },
        { "effective_years", QUERY_NUMBER, NULL },
        { "adjusted_p_value", QUERY_NUMBER, NULL },
        { "pettitt_k", QUERY_NUMBER, NULL },
        { "pettitt_year", QUERY_NUMBER, NULL },
        { "pettitt_p_value", QUERY_NUMBER, NULL },
        { "snht", QUERY_NUMBER, NULL },
        { "snht_year", QUERY_NUMBER, NULL },
    };
    bool any = false;
    for (int i = 0; i < count; i++)
        any |= answers[i].found;
    query_table(call->result, "tests", any ? "Tests" : NULL, columns, COUNT_OF(columns));
    for (int i = 0; i < count; i++) {
        const struct wx_trend *trend = &answers[i].trend;
        const struct query_cell cells[] = {
            query_text(answers[i].variable->name),   query_integer(trend->kendall_s),
            query_real(trend->autocorrelation, 2),   query_real(trend->effective_years, 1),
            query_real(trend->adjusted_p_value, 10), query_real(trend->pettitt.statistic, 0),
            query_integer(trend->pettitt.year),      query_real(trend->pettitt_p_value, 10),
            query_real(trend->snht.statistic, 2),    query_integer(trend->snht.year),
        };
        if (answers[i].found)
            TRY(query_row(call->result, cells, err));
    }
    return 0;
}

static int write_years(const struct query_call *call, const struct climate_subject *subject,
                       const struct answer *answers, struct error *err)
{
    const char *unit = climate_common_unit(subject);
    const struct query_column columns[] = {
        { "station", QUERY_TEXT, NULL },  { "time", QUERY_TIME, NULL },
        { "variable", QUERY_TEXT, NULL }, { "value", QUERY_NUMBER, unit },
        { "ols", QUERY_NUMBER, unit },    { "sen", QUERY_NUMBER, unit },
    };
    query_table(call->result, "series", NULL, columns, COUNT_OF(columns));
    for (const struct answer *answer = answers; answer < answers + subject->count; answer++) {
        const struct wx_trend *trend = &answer->trend;
        for (int year = answer->years.first; year < wx_series_end(answer->years); year++) {
            double x = answer->found ? (double)year : NAN;
            const struct query_cell cells[] = {
                query_text(subject->station.id),
                query_text(climate_time_text(call, year, QUERY_BY_YEAR)),
                query_text(answer->variable->name),
                query_real(wx_series_at(answer->years, year), 4),
                query_real(trend->ols.intercept + trend->ols.slope * x, 4),
                query_real(trend->sen.intercept + trend->sen.slope * x, 4),
            };
            TRY(query_row(call->result, cells, err));
        }
    }
    return 0;
}

static void state_rules(const struct query_call *call, int min_percent)
{
    climate_state_completeness(call);
    query_rule(call->result, "coverage",
               "at least %d complete years, and %d%% of those from the first to the last",
               WX_TREND_MIN_YEARS, min_percent);
    query_rule(call->result, "significance",
               "p_value is Mann-Kendall's; it and the intervals take the years as independent");
    if (min_percent < WX_TREND_MIN_PERCENT)
        query_note(call->result, "Provisional: %s accepts %d%% of the years, where %d%% is usual.",
                   args_label(call->args, "min-coverage"), min_percent, WX_TREND_MIN_PERCENT);
}

static int run(const struct query_call *call, struct error *err)
{
    struct climate_subject subject;
    struct query_range range;
    struct answer answers[WX_VARIABLE_COUNT] = { 0 };
    int min_percent = (int)args_integer(call->args, "min-coverage");
    TRY(query_arg_range(call, &range, err));
    TRY(climate_subject(call, &subject, err));
    state_rules(call, min_percent);

    bool gappy = false;
    for (int i = 0; i < subject.count; i++) {
        struct answer *answer = &answers[i];
        answer->variable = &wx_variables[subject.variables[i]];
        TRY(climate_read(call, &subject.station, subject.variables[i], QUERY_BY_YEAR, range,
                         &answer->years, err));
        struct error reason;
        answer->found = wx_trend(answer->years, min_percent, &answer->trend, &reason) >= 0;
        if (answer->found)
            warn(call, answer);
        else
            query_note(call->result, "%s: %s.", answer->variable->name, reason.message);
        struct wx_trend loose;
        gappy |= !answer->found && wx_trend(answer->years, 0, &loose, &reason) >= 0;
    }
    if (gappy)
        query_note(call->result, "%s can choose a fuller span, or %s can loosen the rule.",
                   args_label(call->args, "from"), args_label(call->args, "min-coverage"));
    TRY(write_trends(call, &subject, answers, err));
    TRY(write_tests(call, answers, subject.count, err));
    return write_years(call, &subject, answers, err);
}

static const struct param params[] = {
    QUERY_PARAM_STATION,
    CLIMATE_PARAM_VARS,
    QUERY_PARAMS_RANGE,
    { "min-coverage", "PERCENT", "How much of their span the complete years must fill",
      PARAM_INTEGER, .fallback = "70", .min = 1, .max = 100 },
    { 0 },
};

const struct query_operation query_operation_trend = {
    .name = "trend",
    .summary = "Change per decade, and its significance",
    .description = "Fits least squares and Sen's slope to the complete years, each at its real "
                   "date, with 95% intervals, the Mann-Kendall test and tests for a break.",
    .examples = "isobar trend 83936\n"
                "isobar trend 83936 --vars max_temp --from 1991 --output chart",
    .params = params,
    .has_series = true,
    .run = run,
};
