/* Each station is a map task, which emits its finished rows; a reduce writes a range of them to a
 * file. Loads wait meanwhile, and each empties the table, so it never outlives its data. */
#include "jobs/forecast.h"

#include "base/bytes.h"
#include "query/forecast.h"
#include "query/schema.h"

struct forecast_job {
    const char *root;
    struct store *store;
    struct arena arena; /* emptied for each station */
    struct query_call call;
    struct store_bulk_ticket ticket;
    struct buf cells;
    /* On rank 0: */
    struct vfs_file *lock;
    struct store_bulk *bulk;
};

static int open_view(struct forecast_job *job, struct error *err)
{
    store_view_close(job->call.view);
    job->call.view = NULL;
    TRY(store_view_open(job->store, &job->call.view, err));
    return schema_require(job->call.view, err);
}

/* So that a rerun reuses only what was fitted with the same options. */
static void write_options(const struct args *args, struct buf *out)
{
    for (const struct param *param = query_operation_forecast.params; param->name; param++) {
        if (param->local)
            continue;
        buf_printf(out, " %s %d", param->name, args_given(args, param->name));
        if (param->type == PARAM_FLAG)
            continue;
        for (const char *const *value = args_list(args, param->name, NULL); *value; value++)
            write_string(out, slice_from(*value));
    }
}

static int plan(void *state, struct mr_plan *plan, struct error *err)
{
    struct forecast_job *job = state;
    struct vfs *fs = vfs_system();
    TRY(open_view(job, err));
    TRY(fs->open(fs, arena_printf(&job->arena, "%s/load.lock", job->root), VFS_UPDATE, &job->lock,
                 err));
    TRY(fs->lock(job->lock, VFS_LOCK_EXCLUSIVE, true, err));
    TRY(open_view(job, err));
    write_u64(mr_plan_settings(plan), store_view_sequence(job->call.view));
    write_options(job->call.args, mr_plan_settings(plan));

    struct query_station *stations = NULL;
    size_t count = 0;
    TRY(query_station_list(job->call.view, &job->arena, &stations, &count, err));
    for (size_t i = 0; i < count; i++) {
        const char *id = stations[i].id;
        struct mr_input input = { MR_INPUT_CUSTOM, id, .description = slice_from(id),
                                  .size_bytes = 1 << 20 };
        if (stations[i].rows > 0)
            TRY(mr_plan_add(plan, &input, err));
    }
    return 0;
}

static int setup(void *state, struct slice settings, struct error *err)
{
    (void)settings;
    return open_view(state, err);
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    struct forecast_job *job = state;
    struct query_station station;
    struct query_forecast_rows rows = { 0 };
    arena_reset(&job->arena);
    TRY(query_station_find(job->call.view, arena_copy(&job->arena, block->lines).data, &job->arena,
                           &station, err));
    TRY(query_forecast_station(&job->call, &station, &rows, err));
    for (const struct query_forecast_row *node = rows.first; node; node = node->next) {
        job->cells.size = 0;
        for (size_t i = 0; i < node->row.count; i++) {
            write_string(&job->cells, node->row.cells[i].qualifier);
            write_string(&job->cells, node->row.cells[i].value);
        }
        mr_emit(task, node->row.key, buf_slice(&job->cells));
    }
    mr_task_count(task, "stations", 1);
    return 0;
}

static int review(void *state, const struct mr_mapped *mapped, struct buf *verdict,
                  struct error *err)
{
    struct forecast_job *job = state;
    (void)mapped;
    TRY(store_bulk_begin(job->store, &job->bulk, &job->ticket, err));
    buf_append(verdict, &job->ticket, sizeof job->ticket);
    return 0;
}

static int prepare(void *state, struct slice verdict, struct error *err)
{
    struct forecast_job *job = state;
    (void)err;
    memcpy(&job->ticket, verdict.data, sizeof job->ticket);
    return 0;
}

static int write_rows(struct mr_task *task, struct store_bulk_writer *writer, struct error *err)
{
    struct slice key, value;
    int rc = 0;
    while ((rc = mr_next_key(task, &key, err)) > 0) {
        TRY(mr_next_value(task, &value, err));
        for (struct reader in = reader_of(value); in.rest.size;) {
            struct store_cell cell = { SLICE(SCHEMA_INFO), .timestamp = STORE_NOW };
            cell.qualifier = read_string(&in);
            cell.value = read_string(&in);
            TRY(store_bulk_add_cell(writer, schema_tables[SCHEMA_FORECASTS].name, key, &cell, err));
        }
    }
    return rc < 0 ? rc : store_bulk_writer_finish(writer, mr_task_report(task), err);
}

static int reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                  struct error *err)
{
    struct forecast_job *job = state;
    (void)partition;
    struct store_bulk_writer *writer = store_bulk_writer_new(job->store, job->ticket);
    int rc = write_rows(task, writer, err);
    store_bulk_writer_free(writer);
    return rc;
}

static int commit(void *state, const struct mr_reduced *reduced, struct error *err)
{
    struct forecast_job *job = state;
    struct buf receipts = { 0 };
    for (size_t i = 0; i < reduced->partition_count; i++)
        buf_add(&receipts, reduced->reports[i]);
    struct store_bulk_table table = { schema_tables[SCHEMA_FORECASTS], .truncate = true };
    struct store_bulk_commit whole = { buf_slice(&receipts), &table, 1, .privileged = true };
    int rc = store_bulk_commit(job->bulk, &whole, err);
    buf_release(&receipts);
    return rc;
}

int job_forecast(const struct job_context *context, const struct args *args, struct error *err)
{
    struct forecast_job job = { context->root, .store = schema_store_open(context->root, NULL) };
    job.call = (struct query_call){ args, .arena = &job.arena };
    const struct mr_job phases = {
        .name = "forecast",
        .state = &job,
        .plan = plan,
        .setup = setup,
        .map = map,
        .review = review,
        .prepare = prepare,
        .reduce = reduce,
        .commit = commit,
    };
    int rc = mr_run(context->world, &phases, &context->options, NULL, err);
    store_bulk_close(job.bulk);
    store_view_close(job.call.view);
    store_close(job.store);
    buf_release(&job.cells);
    arena_release(&job.arena);
    return vfs_close_after(vfs_system(), job.lock, rc, err);
}
