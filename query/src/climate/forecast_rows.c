#include "climate/forecast_rows.h"

#include <stdlib.h>

#include "base/checksum.h"
#include "base/memory.h"
#include "climate/subject.h"
#include "query/schema.h"

enum { MAX_CELLS = 20 };

/* Part of every fingerprint. Raise it when the same input should give another forecast. */
enum { METHOD_VERSION = 1 };

/* A kind of row. Each also has a `station` and a `variable`. */
struct kind {
    const char *table, *title;
    const char *mark; /* a cell that only this kind has */
    struct query_column columns[MAX_CELLS];
};

#define TEXT(name)             \
    {                          \
        name, QUERY_TEXT, NULL \
    }
#define TIME(name)             \
    {                          \
        name, QUERY_TIME, NULL \
    }
#define NUMBER(name, unit)       \
    {                            \
        name, QUERY_NUMBER, unit \
    }
/* Stands for the unit of the row's variable. */
static const char OWN_UNIT[] = "";

/* clang-format off */
static const struct kind kinds[] = {
    { "rows", NULL, "time",
      { TEXT("station"), TIME("time"), TEXT("variable"), NUMBER("forecast", OWN_UNIT),
        NUMBER("low95", OWN_UNIT), NUMBER("high95", OWN_UNIT), NUMBER("climatology", OWN_UNIT),
        NUMBER("backtest_mae", OWN_UNIT), NUMBER("climatology_mae", OWN_UNIT),
        NUMBER("coverage95", "%"), TEXT("unit") } },
    { "models", "Models", "loglik",
      { TEXT("station"), TEXT("variable"), TEXT("model"), TEXT("transform"), TIME("first"),
        TIME("last"), NUMBER("months", NULL), NUMBER("missing", NULL), NUMBER("loglik", NULL),
        NUMBER("aicc", NULL), NUMBER("sigma2", NULL), NUMBER("backtest_months", NULL) } },
    { "coefficients", "Coefficients", "term",
      { TEXT("station"), TEXT("variable"), TEXT("term"), NUMBER("estimate", NULL),
        NUMBER("standard_error", NULL) } },
    { "skipped", NULL, "reason", { TEXT("station"), TEXT("variable"), TEXT("reason") } },
};
/* clang-format on */

/* ---- Making rows ---- */

struct named_cell {
    const char *name;
    struct query_cell cell;
};

static void append(const struct query_call *call, struct query_forecast_rows *rows,
                   struct store_row row)
{
    struct query_forecast_row *node = ARENA_ARRAY(call->arena, struct query_forecast_row, 1);
    *node = (struct query_forecast_row){ .row = row };
    *(rows->first ? &rows->last->next : &rows->first) = node;
    rows->last = node;
}

static int compare_qualifiers(const void *a, const void *b)
{
    return slice_compare(((const struct store_cell *)a)->qualifier,
                         ((const struct store_cell *)b)->qualifier);
}

static struct store_cell stored_cell(struct arena *arena, const char *name, struct query_cell cell)
{
    char digits[DECIMAL_TEXT_BYTES];
    struct slice text = cell.kind == QUERY_CELL_TEXT
                            ? cell.text
                            : slice_of(digits, decimal_print(cell.number, digits));
    return (struct store_cell){ SLICE(SCHEMA_INFO), slice_from(name), arena_copy(arena, text),
                                STORE_NOW, STORE_PUT };
}

static struct slice key_of(const struct query_call *call, const struct forecast_task *task,
                           const char *part)
{
    return slice_from(arena_printf(call->arena, "%s#%s#%s", task->station, task->variable, part));
}

/* `given` ends with a cell that has no name. */
static void add_row(const struct query_call *call, const struct forecast_task *task,
                    const char *part, const struct named_cell *given,
                    struct query_forecast_rows *rows)
{
    struct store_cell *cells = ARENA_ARRAY(call->arena, struct store_cell, MAX_CELLS);
    size_t count = 0;
    cells[count++] = stored_cell(call->arena, "station", query_text(task->station));
    cells[count++] = stored_cell(call->arena, "variable", query_text(task->variable));
    for (; given->name; given++)
        if (given->cell.kind != QUERY_CELL_MISSING)
            cells[count++] = stored_cell(call->arena, given->name, given->cell);
    qsort(cells, count, sizeof *cells, compare_qualifiers);
    append(call, rows, (struct store_row){ key_of(call, task, part), cells, .count = count });
}

/* Decimals enough to show a thousandth of the model's error, whatever the series' scale. */
static int decimals_for(double error)
{
    return (int)fmax(2, fmin(DECIMAL_MAX_SCALE, 3 - floor(log10(error))));
}

static void add_months(const struct query_call *call, const struct forecast_task *task,
                       const struct wx_forecast *forecast, struct query_forecast_rows *rows)
{
    double narrowest = INFINITY;
    for (int i = 0; i < task->options.months; i++)
        if (forecast->months[i].high95 > forecast->months[i].low95)
            narrowest = fmin(narrowest, forecast->months[i].high95 - forecast->months[i].low95);
    int decimals = decimals_for(narrowest);
    for (int i = 0; i < task->options.months; i++) {
        const struct wx_forecast_month *month = &forecast->months[i];
        const char *time = climate_time_text(call, wx_series_end(task->months) + i, QUERY_BY_MONTH);
        const struct named_cell cells[] = {
            { "time", query_text(time) },
            { "forecast", query_real(month->value, decimals) },
            { "low95", query_real(month->low95, decimals) },
            { "high95", query_real(month->high95, decimals) },
            { "climatology", query_real(month->climatology, decimals) },
            { "backtest_mae", query_real(forecast->backtest.error, decimals) },
            { "climatology_mae", query_real(forecast->backtest.climatology_error, decimals) },
            { "coverage95", query_real(100 * forecast->backtest.coverage, 1) },
            { "unit", query_text(task->unit) },
            { 0 },
        };
        add_row(call, task, time, cells, rows);
    }
}

static const char *verdict(const struct query_call *call, const struct wx_backtest *backtest)
{
    if (backtest->months == 0)
        return "there is no back-test, as no earlier part of the series could be fitted";
    double gain = 100 * (1 - backtest->error / backtest->climatology_error);
    if (!(gain >= 5))
        return arena_printf(call->arena,
                            "in a back-test of %d months, the model added %s climatology",
                            backtest->months, gain > 0 ? "next to nothing to" : "nothing to");
    return arena_printf(call->arena,
                        "in a back-test of %d months, the model's error was %.0f%% below "
                        "climatology's",
                        backtest->months, gain);
}

static void add_model(const struct query_call *call, const struct forecast_task *task,
                      const struct wx_forecast *forecast, const char *fingerprint,
                      struct query_forecast_rows *rows)
{
    static const char *const transforms[] = { "none", "log", "sqrt" };
    const struct wx_sarima *model = &forecast->model;
    struct wx_series span = wx_series_trim(task->months);
    struct wx_sarima_name name = wx_sarima_order_name(model->order);
    const struct named_cell cells[] = {
        { "model", query_text(name.text) },
        { "transform", query_text(transforms[task->options.transform]) },
        { "first", query_text(climate_time_text(call, span.first, QUERY_BY_MONTH)) },
        { "last", query_text(climate_time_text(call, wx_series_end(span) - 1, QUERY_BY_MONTH)) },
        { "months", query_integer(wx_series_present(span)) },
        { "missing", query_integer(span.count - wx_series_present(span)) },
        { "loglik", query_real(model->loglik, 4) },
        { "aicc", query_real(model->aicc, 3) },
        { "sigma2", query_real(model->variance, decimals_for(model->variance)) },
        { "backtest_months", query_integer(forecast->backtest.months) },
        { "verdict", query_text(verdict(call, &forecast->backtest)) },
        { "input", query_text(fingerprint) },
        { 0 },
    };
    add_row(call, task, "model", cells, rows);

    for (int i = 0; i < wx_sarima_coefficient_count(model->order); i++) {
        struct wx_sarima_name term = wx_sarima_coefficient_name(model->order, i);
        int decimals = MAX(4, decimals_for(model->errors[i]) - 1);
        const struct named_cell estimate[] = {
            { "term", query_text(term.text) },
            { "estimate",
              query_real(model->coefficients[i], isnan(model->errors[i]) ? 6 : decimals) },
            { "standard_error", query_real(model->errors[i], decimals) },
            { 0 },
        };
        add_row(call, task, arena_printf(call->arena, "term%02d", i + 1), estimate, rows);
    }
}

/* ---- Stored rows ---- */

static const char *fingerprint_of(const struct query_call *call, const struct forecast_task *task)
{
    const struct wx_forecast_options *options = &task->options;
    struct buf input = { 0 };
    buf_printf(&input, "%d %d %s %d %g %g %d;", METHOD_VERSION, options->months,
               options->search ? "auto" : wx_sarima_order_name(options->order).text,
               options->transform, options->lowest, options->highest, task->months.first);
    buf_append(&input, task->months.values, task->months.count * sizeof(double));
    struct digest digest = checksum128(buf_slice(&input));
    buf_release(&input);
    return arena_printf(call->arena, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
}

static const char *stored_table(const struct query_call *call)
{
    const char *name = schema_tables[SCHEMA_FORECASTS].name;
    return call->view && store_find_table(call->view, name) ? name : NULL;
}

int forecast_rows_read(const struct query_call *call, struct slice prefix,
                       struct query_forecast_rows *rows, struct error *err)
{
    const char *table = stored_table(call);
    if (!table)
        return 0;
    struct store_scan *scan = NULL;
    TRY(store_scan_open(call->view, table, (struct store_range){ .prefix = prefix }, NULL, &scan,
                        err));
    struct store_row row;
    int rc = 0;
    while ((rc = store_scan_next(scan, &row, err)) > 0) {
        struct store_cell *cells = ARENA_ARRAY(call->arena, struct store_cell, row.count);
        for (size_t i = 0; i < row.count; i++)
            cells[i] =
                stored_cell(call->arena, arena_copy(call->arena, row.cells[i].qualifier).data,
                            query_slice(row.cells[i].value));
        append(call, rows,
               (struct store_row){ arena_copy(call->arena, row.key), cells, .count = row.count });
    }
    store_scan_close(scan);
    return rc;
}

/* Returns 1 if the stored forecast has this fingerprint, or 0. */
static int is_stored(const struct query_call *call, const struct forecast_task *task,
                     const char *fingerprint, struct error *err)
{
    const char *table = stored_table(call);
    struct store_row row;
    int rc = table ? store_get(call->view, table, key_of(call, task, "model"), NULL, &row, err) : 0;
    return rc > 0 ? slice_equal(schema_cell(&row, "input"), slice_from(fingerprint)) : rc;
}

int forecast_rows_add(const struct query_call *call, const struct forecast_task *task,
                      struct query_forecast_rows *rows, struct error *err)
{
    const char *fingerprint = fingerprint_of(call, task);
    int rc = is_stored(call, task, fingerprint, err);
    if (rc != 0)
        return rc < 0 ? rc : forecast_rows_read(call, key_of(call, task, ""), rows, err);

    struct wx_forecast forecast;
    rc = wx_forecast(task->months, &task->options, &forecast, err);
    if (rc == ERR_INPUT) {
        const struct named_cell cells[] = { { "reason", query_text(err->message) }, { 0 } };
        add_row(call, task, "model", cells, rows);
        return 0;
    }
    TRY(rc);
    add_months(call, task, &forecast, rows);
    add_model(call, task, &forecast, fingerprint, rows);
    return 0;
}

/* ---- Writing rows ---- */

/* NULL unless every row that has a unit has the same. */
static const char *common_unit(struct query_forecast_rows rows)
{
    struct slice common = { 0 };
    for (const struct query_forecast_row *node = rows.first; node; node = node->next) {
        struct slice unit = schema_cell(&node->row, "unit");
        if (unit.data && common.data && !slice_equal(unit, common))
            return NULL;
        common = unit.data ? unit : common;
    }
    return common.data; /* terminated, as every copy in an arena is */
}

static struct query_cell cell_of(const struct store_row *row, const struct query_column *column)
{
    struct slice text = schema_cell(row, column->name);
    struct decimal number;
    if (!text.data)
        return QUERY_NO_CELL;
    return column->type == QUERY_NUMBER && decimal_parse(text, &number) ? query_decimal(number)
                                                                        : query_slice(text);
}

static int write_kind(const struct query_call *call, const struct kind *kind,
                      struct query_forecast_rows rows, struct error *err)
{
    const char *unit = common_unit(rows);
    struct query_column columns[MAX_CELLS] = { 0 };
    size_t count = 0;
    for (; kind->columns[count].name; count++) {
        columns[count] = kind->columns[count];
        if (columns[count].unit == OWN_UNIT)
            columns[count].unit = unit;
    }
    query_table(call->result, kind->table, kind->title, columns, count);
    for (const struct query_forecast_row *node = rows.first; node; node = node->next) {
        if (!schema_cell(&node->row, kind->mark).data)
            continue;
        struct query_cell cells[MAX_CELLS];
        for (size_t i = 0; i < count; i++)
            cells[i] = cell_of(&node->row, &columns[i]);
        TRY(query_row(call->result, cells, err));
    }
    return 0;
}

int forecast_rows_write(const struct query_call *call, struct query_forecast_rows rows,
                        struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        TRY(write_kind(call, &kinds[i], rows, err));
    return 0;
}
