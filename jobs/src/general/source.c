#include "general/source.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "load/inputs.h"
#include "query/schema.h"
#include "store/store.h"

enum {
    TABLE_BLOCK_BYTES = 1 << 20,
    TEXT_BYTES_PER_STORED_BYTE = 30, /* a guess, for sharing out regions and choosing reducers */
};

const char *job_table_name(const char *path)
{
    struct slice scheme = SLICE("table:");
    return slice_starts_with(slice_from(path), scheme) ? path + scheme.size : NULL;
}

struct store *source_store(struct source *source)
{
    if (!source->store)
        source->store = schema_store_open(source->context->root, NULL);
    return source->store;
}

/* One who may only read the store cannot pause it. Then source_map notices a commit. */
static bool pause_commits(struct store *store, const char *table)
{
    struct error ignored;
    struct store_view *view = NULL;
    bool exists = store_view_open(store, &view, &ignored) >= 0 && store_find_table(view, table);
    store_view_close(view);
    return exists && store_pause_commits(store, &ignored) >= 0;
}

int source_open(struct source *source, struct error *err)
{
    struct mr_world *world = source->context->world;
    const char *table = job_table_name(source->given->path);
    if (!table)
        return 0;
    struct store *store = source_store(source);
    bool paused =
        mr_world_size(world) > 1 && mr_world_rank(world) == 0 && pause_commits(store, table);
    mr_world_agree(world, 0, err);
    int rc = mr_world_agree(world, store_view_open(store, &source->view, err), err);
    if (paused)
        store_resume_commits(store);
    return rc;
}

static int plan_files(struct source *source, struct mr_plan *plan, struct error *err)
{
    const struct job_context *context = source->context;
    source->scratch = xasprintf("%s/tmp/job-%d", context->root, getpid());
    struct input_places places = { context->options.dfs, context->root, source->scratch };
    struct inputs inputs = { 0 };
    int rc = inputs_gather(&inputs, (const char *[]){ source->given->path, NULL }, &places, err);
    for (size_t i = 0; rc >= 0 && i < inputs.count; i++) {
        const struct input *file = &inputs.files[i];
        struct mr_input input = { file->in_dfs ? MR_INPUT_DFS : MR_INPUT_FILE, file->path,
                                  .name = file->name };
        rc = file->problem ? error_set(err, ERR_INPUT, "%s: %s", file->name, file->problem)
                           : mr_plan_add(plan, &input, err);
    }
    inputs_release(&inputs);
    return rc;
}

/* Narrows `range` to a region, and returns whether any of it is left. */
static bool clip(struct store_range *range, const struct store_region *region)
{
    if (slice_compare(region->start, range->start) > 0)
        range->start = region->start;
    if (region->end.size && (!range->stop.size || slice_compare(region->end, range->stop) < 0))
        range->stop = region->end;
    return !range->stop.size || slice_compare(range->start, range->stop) < 0;
}

/* A split for each region: start | stop | prefix | table | the store's sequence number. */
static int plan_table(struct source *source, const char *table, struct mr_plan *plan,
                      struct error *err)
{
    const struct store_region *regions;
    int count = store_list_regions(source->view, table, &regions, err), rc = count;
    struct buf description = { 0 };
    for (int i = 0; rc >= 0 && i < count; i++) {
        struct store_range range = source->given->rows;
        if (!clip(&range, &regions[i]))
            continue;
        description.size = 0;
        write_string(&description, range.start);
        write_string(&description, range.stop);
        write_string(&description, range.prefix);
        write_string(&description, slice_from(table));
        write_u64(&description, store_view_sequence(source->view));
        struct mr_input input = { MR_INPUT_CUSTOM, .name = source->given->path,
                                  .description = buf_slice(&description),
                                  .size_bytes =
                                      regions[i].size_bytes * TEXT_BYTES_PER_STORED_BYTE };
        rc = mr_plan_add(plan, &input, err);
    }
    buf_release(&description);
    return MIN(rc, 0);
}

int source_plan(struct source *source, struct mr_plan *plan, struct error *err)
{
    const struct store_range *rows = &source->given->rows;
    const char *table = job_table_name(source->given->path);
    if (table)
        return plan_table(source, table, plan, err);
    if (rows->start.size || rows->stop.size || rows->prefix.size)
        return error_set(err, ERR_USAGE, "a range of rows needs an input such as table:NAME");
    return plan_files(source, plan, err);
}

/* Bytes that would break the line apart, and the backslash itself, are written as \xNN. */
static void add_field(struct buf *out, struct slice text, char end)
{
    size_t plain = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = text.data[i];
        if (c >= ' ' && c != '\\')
            continue;
        buf_append(out, text.data + plain, i - plain);
        buf_printf(out, "\\x%02X", c);
        plain = i + 1;
    }
    buf_add(out, slice_skip(text, plain));
    buf_add_char(out, end);
}

static void add_cells(struct buf *out, const struct store_row *row)
{
    for (const struct store_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        add_field(out, row->key, '\t');
        add_field(out, cell->family, ':');
        add_field(out, cell->qualifier, '\t');
        add_field(out, cell->value, '\n');
    }
}

/* Fills `lines` after its padding. Returns 1 if the scan may have more. */
static int read_lines(struct store_scan *scan, struct buf *lines, struct error *err)
{
    static const char padding[MR_PADDING_BYTES];
    lines->size = 0;
    buf_append(lines, padding, sizeof padding);
    struct store_row row;
    int rc = 1;
    while (lines->size < TABLE_BLOCK_BYTES && (rc = store_scan_next(scan, &row, err)) > 0)
        add_cells(lines, &row);
    memset(buf_reserve(lines, sizeof padding), 0, sizeof padding);
    return rc;
}

int source_map(struct source *source, struct mr_task *task, const struct mr_block *block,
               line_mapper *map, void *state, struct error *err)
{
    const char *table = job_table_name(source->given->path);
    if (!table)
        return map(state, task, block, err);

    struct reader in = reader_of(block->lines);
    struct store_range range = { .start = read_string(&in) };
    range.stop = read_string(&in);
    range.prefix = read_string(&in);
    read_string(&in);
    if (read_u64(&in) != store_view_sequence(source->view))
        return error_set(err, ERR_IO,
                         "the store changed as the ranks opened it; run the job again");
    struct store_read read = { .batch = STORE_PART_CELLS, .max_bytes = STORE_PART_BYTES };
    struct store_scan *scan;
    TRY(store_scan_open(source->view, table, range, &read, &scan, err));

    struct buf lines = { 0 };
    struct mr_block part = *block;
    int rc = 0;
    for (bool more = true; more && rc >= 0; part.offset += part.lines.size) {
        rc = read_lines(scan, &lines, err);
        more = rc > 0;
        part.lines = slice_skip(buf_slice(&lines), MR_PADDING_BYTES);
        if (rc >= 0 && mr_task_cancelled(task))
            rc = error_set(err, ERR_IO, "the job was cancelled");
        if (rc >= 0 && part.lines.size)
            rc = map(state, task, &part, err);
    }
    buf_release(&lines);
    store_scan_close(scan);
    return rc;
}

void source_release(struct source *source)
{
    struct error ignored;
    if (source->scratch)
        vfs_remove_tree(vfs_system(), source->scratch, &ignored);
    free(source->scratch);
    store_view_close(source->view);
    store_close(source->store);
}
