#include "base/clock.h"
#include "base/memory.h"
#include "climate/forecast_rows.h"
#include "climate/subject.h"
#include "query/schema.h"

enum { REMOTE_SECONDS = 10, HISTORY_MONTHS = 48 };

/* Leaves the three as they are if the parameter is absent. */
static int read_triple(const struct args *args, const char *name, int *const out[3],
                       struct error *err)
{
    const char *text = args_text(args, name);
    struct slice rest = slice_from(text ? text : "");
    for (int i = 0; text && i < 3; i++) {
        struct decimal number;
        if (!decimal_parse(slice_trim(slice_cut(&rest, ',')), &number) || number.scale > 0 ||
            number.digits < 0 || (i == 2 && rest.size))
            return error_set(err, ERR_USAGE, "%s must be three whole numbers, such as 1,0,1",
                             args_label(args, name));
        *out[i] = (int)MIN(number.digits, INT16_MAX);
    }
    return 0;
}

/* Changes a variable's default options as the arguments say. */
static int read_options(const struct args *args, struct wx_forecast_options *options,
                        struct error *err)
{
    struct wx_sarima_order *order = &options->order;
    options->months = (int)args_integer(args, "months");
    options->search = args_flag(args, "auto");
    if (args_given(args, "transform"))
        options->transform = args_choice(args, "transform");
    if (options->search &&
        (args_given(args, "order") || args_given(args, "seasonal") || args_flag(args, "drift")))
        return error_set(err, ERR_USAGE, "%s chooses the model; leave out %s, %s and %s",
                         args_label(args, "auto"), args_label(args, "order"),
                         args_label(args, "seasonal"), args_label(args, "drift"));
    TRY(read_triple(args, "order", (int *[]){ &order->p, &order->d, &order->q }, err));
    TRY(read_triple(args, "seasonal", (int *[]){ &order->P, &order->D, &order->Q }, err));
    order->constant = order->d + order->D == 0 || args_flag(args, "drift");
    return wx_sarima_check_order(*order, err);
}

int query_forecast_check(const struct query_call *call, struct error *err)
{
    const struct args *args = call->args;
    if (args_given(args, "station") + args_given(args, "series") + args_flag(args, "all") != 1)
        return error_set(err, ERR_USAGE, "%s",
                         args->remote ? "station is required"
                                      : "give one of STATION, --series FILE and --all");
    enum wx_variable_id variables[WX_VARIABLE_COUNT];
    int count = climate_arg_variables(call, variables, err);
    TRY(count);
    if (count > 1 && args_given(args, "series"))
        return error_set(err, ERR_USAGE, "--series holds one variable, but --vars names %d", count);
    struct wx_forecast_options options = wx_forecast_defaults();
    return read_options(args, &options, err);
}

static struct forecast_task task_for(const char *station, enum wx_variable_id variable)
{
    return (struct forecast_task){ station, wx_variables[variable].name,
                                   wx_variables[variable].unit,
                                   .options = wx_forecast_defaults_for(variable) };
}

/* Without `vars`, these are the mean temperature, or else its extremes, and rain. Returns how many
 * tasks there are. */
static int plan_station(const struct query_call *call, const struct query_station *station,
                        struct forecast_task tasks[WX_VARIABLE_COUNT], struct error *err)
{
    enum wx_variable_id variables[WX_VARIABLE_COUNT];
    int asked = climate_arg_variables(call, variables, err);
    TRY(asked);
    int count = asked;
    if (!asked && climate_observes(station, WX_MEAN_TEMP)) {
        variables[count++] = WX_MEAN_TEMP;
    } else if (!asked) {
        variables[count++] = WX_MAX_TEMP;
        variables[count++] = WX_MIN_TEMP;
    }
    if (!asked)
        variables[count++] = WX_PRECIPITATION;

    double deadline_s = call->args->remote ? clock_monotonic_s() + REMOTE_SECONDS : 0;
    int planned = 0;
    for (int i = 0; i < count; i++) {
        if (!asked && !climate_observes(station, variables[i]) && (planned || i + 1 < count))
            continue;
        struct forecast_task *task = &tasks[planned++];
        *task = task_for(station->id, variables[i]);
        task->options.deadline_s = deadline_s;
        TRY(read_options(call->args, &task->options, err));
        TRY(climate_read(call, station, variables[i], QUERY_BY_MONTH, QUERY_ALL_TIME, &task->months,
                         err));
    }
    return planned;
}

static int add_tasks(const struct query_call *call, const struct forecast_task *tasks, int count,
                     struct query_forecast_rows *rows, struct error *err)
{
    for (int i = 0; i < count; i++)
        TRY(forecast_rows_add(call, &tasks[i], rows, err));
    return 0;
}

int query_forecast_station(const struct query_call *call, const struct query_station *station,
                           struct query_forecast_rows *rows, struct error *err)
{
    struct forecast_task tasks[WX_VARIABLE_COUNT];
    struct query_station surveyed = *station;
    TRY(climate_survey(call, &surveyed, err));
    int count = plan_station(call, &surveyed, tasks, err);
    TRY(count);
    return add_tasks(call, tasks, count, rows, err);
}

/* Notes each row's `qualifier`, and returns how many have one. */
static int note_each(const struct query_call *call, struct query_forecast_rows rows,
                     const char *prefix, const char *qualifier)
{
    int count = 0;
    for (const struct query_forecast_row *node = rows.first; node; node = node->next) {
        struct slice text = schema_cell(&node->row, qualifier);
        if (text.data) {
            query_note(call->result, "%s%.*s %.*s: %.*s.", prefix,
                       SLICE_ARGS(schema_cell(&node->row, "station")),
                       SLICE_ARGS(schema_cell(&node->row, "variable")), SLICE_ARGS(text));
            count++;
        }
    }
    return count;
}

static void state_rules(const struct query_call *call)
{
    query_rule(call->result, "method",
               "SARIMA by exact likelihood, skipping missing months; a forecast is the median");
    query_rule(call->result, "climatology", "the mean of the calendar month's last %d values",
               WX_CLIMATOLOGY_YEARS);
    query_rule(call->result, "backtest",
               "up to %d of the last years, each forecast from a fit to the months before it; "
               "mae is the mean absolute error, and coverage95 how often the interval held",
               WX_BACKTEST_ORIGINS);
}

static int write_history(const struct query_call *call, const struct forecast_task *tasks,
                         int count, struct error *err)
{
    static const struct query_column columns[] = {
        { "station", QUERY_TEXT, NULL },
        { "time", QUERY_TIME, NULL },
        { "variable", QUERY_TEXT, NULL },
        { "value", QUERY_NUMBER, NULL },
    };
    query_table(call->result, "history", NULL, columns, COUNT_OF(columns));
    for (const struct forecast_task *task = tasks; task < tasks + count; task++) {
        int end = wx_series_end(task->months);
        for (int month = MAX(task->months.first, end - HISTORY_MONTHS); month < end; month++) {
            const struct query_cell cells[] = {
                query_text(task->station),
                query_text(climate_time_text(call, month, QUERY_BY_MONTH)),
                query_text(task->variable),
                query_real(wx_series_at(task->months, month), 6),
            };
            TRY(query_row(call->result, cells, err));
        }
    }
    return 0;
}

static void warn_if_stale(const struct query_call *call, const struct forecast_task *task)
{
    wx_day today = wx_new_year(1970) + (wx_day)(clock_wall_ms() / 86400000);
    int end = wx_series_end(wx_series_trim(task->months));
    if (task->months.count && wx_month_start(end + 2) <= today)
        query_note(call->result, "%s has no valid month after %s, so nothing later informs this.",
                   task->variable, climate_time_text(call, end - 1, QUERY_BY_MONTH));
}

static int answer(const struct query_call *call, const struct forecast_task *tasks, int count,
                  struct error *err)
{
    struct query_forecast_rows rows = { 0 };
    TRY(add_tasks(call, tasks, count, &rows, err));
    state_rules(call);
    if (note_each(call, rows, "", "verdict") == 0)
        return error_set(err, ERR_INPUT, "no forecast for %s %s: %.*s", tasks->station,
                         tasks->variable, SLICE_ARGS(schema_cell(&rows.first->row, "reason")));
    note_each(call, rows, "No forecast for ", "reason");
    for (int i = 0; i < count; i++)
        warn_if_stale(call, &tasks[i]);
    TRY(forecast_rows_write(call, rows, err));
    return write_history(call, tasks, count, err);
}

int query_forecast_series(const struct query_call *call, const char *name, struct wx_series months,
                          struct error *err)
{
    enum wx_variable_id variables[WX_VARIABLE_COUNT];
    struct forecast_task task = { name, "value", .options = wx_forecast_defaults() };
    if (climate_arg_variables(call, variables, err) > 0)
        task = task_for(name, variables[0]);
    task.months = months;
    TRY(read_options(call->args, &task.options, err));
    return answer(call, &task, 1, err);
}

/* The batch program has just filled the table. */
static int list_all(const struct query_call *call, struct error *err)
{
    struct query_forecast_rows rows = { 0 };
    TRY(forecast_rows_read(call, SLICE(""), &rows, err));
    state_rules(call);
    climate_state_completeness(call);
    note_each(call, rows, "No forecast for ", "reason");
    return forecast_rows_write(call, rows, err);
}

static int run(const struct query_call *call, struct error *err)
{
    TRY(query_forecast_check(call, err));
    if (args_flag(call->args, "all"))
        return list_all(call, err);

    struct query_station station;
    struct forecast_task tasks[WX_VARIABLE_COUNT];
    TRY(climate_station(call, &station, err));
    int count = plan_station(call, &station, tasks, err);
    TRY(count);
    climate_state_completeness(call);
    return answer(call, tasks, count, err);
}

static const struct param params[] = {
    { "station", "STATION", "A station's id, or its name", .positional = true },
    { "vars", "A,B", "Variables; by default, temperature and rain", .repeated = true },
    { "series", "FILE", "Forecast a CSV of month,value instead", .local = true },
    { "all", NULL, "Forecast every station, and store the results", PARAM_FLAG, .local = true },
    { "months", "N", "How far ahead", PARAM_INTEGER, "12", .min = 1,
      .max = WX_FORECAST_MAX_MONTHS },
    { "order", "p,d,q", "The order; by default 1,0,1", .type = PARAM_TEXT },
    { "seasonal", "P,D,Q", "The seasonal order; by default 0,1,1", .type = PARAM_TEXT },
    { "drift", NULL, "Add a linear trend to a model with one difference", .type = PARAM_FLAG },
    { "auto", NULL, "Search for the order with the best AICc", .type = PARAM_FLAG },
    { "transform", WX_TRANSFORM_NAMES, "By default sqrt for rain and snow, else none",
      .type = PARAM_CHOICE },
    { "ranks", "N", "Processes for --all; by default, one a core", PARAM_INTEGER, .min = 1,
      .max = 256, .local = true },
    { 0 },
};

const struct query_operation query_operation_forecast = {
    .name = "forecast",
    .summary = "Forecast the coming months with SARIMA",
    .description =
        "Forecasts the months after the last valid one, with 95% intervals. Beside each stand "
        "climatology and a back-test of both, which shows whether the model adds anything: for "
        "rain it seldom does.",
    .examples = "isobar forecast 83936 --vars max_temp --output chart\n"
                "isobar forecast --series passengers.csv --order 0,1,1 --transform log\n"
                "isobar forecast --all --vars precipitation --output csv",
    .params = params,
    .has_series = true,
    .batch_params = { "all", "series" },
    .costly = true,
    .run = run,
};
