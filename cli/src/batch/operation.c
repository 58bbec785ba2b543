/* The forms of the read commands that need this program's libraries. */
#include "frame/operation.h"

#include "batch/netcdf/export.h"
#include "batch/ranks.h"
#include "jobs/forecast.h"
#include "query/forecast.h"
#include "query/schema.h"
#include "weather/series_file.h"

static int print(const struct cli_call *call, const struct query_operation *operation,
                 struct error *err)
{
    return (cli_wants_netcdf(call) ? cli_run_netcdf : cli_run_operation)(call, operation, err);
}

/* The file may be a pipe, or "-" for stdin. */
static int read_series(const char *path, struct arena *arena, struct wx_series *out,
                       struct error *err)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "rb") : stdin;
    if (!file)
        return error_from_errno(err, "cannot open %s", path);
    char *bytes = arena_alloc(arena, WX_SERIES_FILE_BYTES + 1);
    size_t size = fread(bytes, 1, WX_SERIES_FILE_BYTES + 1, file);
    int rc = ferror(file) ? error_from_errno(err, "cannot read %s", path) : 0;
    fclose(file);
    TRY(rc);
    if (size > WX_SERIES_FILE_BYTES)
        return error_set(err, ERR_LIMIT, "%s is over %d MiB, too large for a monthly series", path,
                         WX_SERIES_FILE_BYTES >> 20);
    rc = wx_series_parse(slice_of(bytes, size), arena, out, err);
    return rc < 0 ? error_prefix(err, rc, "%s", path) : 0;
}

static int forecast_file(const struct query_call *call, struct error *err)
{
    const char *path = args_text(call->args, "series");
    const char *slash = strrchr(path, '/');
    struct wx_series months;
    TRY(read_series(path, call->arena, &months, err));
    const char *name = slash ? slash + 1 : path;
    return query_forecast_series(call, strcmp(path, "-") ? name : "stdin", months, err);
}

/* A station's fits take about as long as loading this much would. */
static uint64_t measure_stations(const struct cli_call *call)
{
    enum { BYTES_PER_STATION = 8 << 20 };
    struct store *store = schema_store_open(call->root, NULL);
    struct store_view *view = NULL;
    struct query_station *stations = NULL;
    size_t count = 0;
    struct error ignored; /* the job will meet it too */
    if (store_view_open(store, &view, &ignored) >= 0 && schema_exists(view))
        query_station_list(view, call->arena, &stations, &count, &ignored);
    store_view_close(view);
    store_close(store);
    return count * BYTES_PER_STATION;
}

static int forecast_on_rank(const struct job_context *context, const struct cli_call *call,
                            struct error *err)
{
    TRY(job_forecast(context, call->args, err));
    return mr_world_rank(context->world) == 0 ? print(call, &query_operation_forecast, err) : 0;
}

/* The job takes the default of each batch parameter that the operation does not declare. */
static int forecast_all(const struct cli_call *call, struct error *err)
{
    struct args args = *call->args;
    struct cli_call batch = *call;
    args.tables[ARGS_MAX_TABLES - 1] = batch_params;
    batch.args = &args;
    return batch_run(&batch, measure_stations, forecast_on_rank, err);
}

int cli_run_batch_operation(const struct cli_call *call, const struct query_operation *operation,
                            struct error *err)
{
    if (operation != &query_operation_forecast)
        return print(call, operation, err);
    TRY(query_forecast_check(&(struct query_call){ call->args, .arena = call->arena }, err));
    if (args_flag(call->args, "all"))
        return forecast_all(call, err);
    struct query_operation chosen = *operation;
    if (args_given(call->args, "series"))
        chosen.run = forecast_file;
    return print(call, &chosen, err);
}
