#include "status/status.h"

#include <inttypes.h>

#include "base/memory.h"
#include "dfs/health.h"
#include "store/store.h"

static struct query_cell count(uint64_t number)
{
    return query_integer((int64_t)number);
}

static struct query_cell mebibytes(uint64_t bytes)
{
    return query_real((double)bytes / (1 << 20), 2);
}

static struct query_cell row_key(struct slice key, struct arena *arena)
{
    struct buf text = { 0 };
    store_escape(&text, key);
    struct slice copy = arena_copy(arena, buf_slice(&text));
    buf_release(&text);
    return key.size ? query_slice(copy) : QUERY_NO_CELL;
}

static int write_table(const struct query_call *call, const struct store_table *table,
                       struct error *err)
{
    const struct store_region *regions;
    int region_count = store_list_regions(call->view, table->name, &regions, err);
    if (region_count < 0)
        return region_count;
    uint64_t bytes = 0;
    for (int i = 0; i < region_count; i++)
        bytes += regions[i].size_bytes;
    const char *state = table->disabled ? "disabled" : table->readonly ? "read-only" : "writable";
    struct query_cell cells[] = { query_text(table->name), query_text(state),
                                  count(table->family_count), query_integer(region_count),
                                  mebibytes(bytes) };
    return query_row(call->result, cells, err);
}

static int write_regions(const struct query_call *call, const struct store_table *table,
                         struct error *err)
{
    const struct store_region *regions;
    int region_count = store_list_regions(call->view, table->name, &regions, err);
    for (int i = 0; i < region_count; i++) {
        struct query_cell cells[] = { query_text(table->name),
                                      row_key(regions[i].start, call->arena),
                                      row_key(regions[i].end, call->arena),
                                      count(regions[i].file_count),
                                      mebibytes(regions[i].size_bytes) };
        TRY(query_row(call->result, cells, err));
    }
    return MIN(region_count, 0);
}

static int write_store(const struct query_call *call, struct error *err)
{
    static const struct query_column table_columns[] = {
        { "table", QUERY_TEXT, NULL },      { "state", QUERY_TEXT, NULL },
        { "families", QUERY_NUMBER, NULL }, { "regions", QUERY_NUMBER, NULL },
        { "size", QUERY_NUMBER, "MiB" },
    };
    static const struct query_column region_columns[] = {
        { "table", QUERY_TEXT, NULL },   { "start_key", QUERY_TEXT, NULL },
        { "end_key", QUERY_TEXT, NULL }, { "files", QUERY_NUMBER, NULL },
        { "size", QUERY_NUMBER, "MiB" },
    };
    const struct store_table *tables;
    size_t table_count = store_list_tables(call->view, &tables);
    query_table(call->result, "rows", "Tables", table_columns, COUNT_OF(table_columns));
    for (size_t i = 0; i < table_count; i++)
        TRY(write_table(call, &tables[i], err));
    query_table(call->result, "regions", "Regions", region_columns, COUNT_OF(region_columns));
    for (size_t i = 0; i < table_count; i++)
        TRY(write_regions(call, &tables[i], err));
    return 0;
}

static int write_nodes(const struct query_call *call, const struct dfs_usage *usage,
                       const char *name, struct error *err)
{
    static const struct query_column columns[] = {
        { "node", QUERY_TEXT, NULL },      { "folder", QUERY_TEXT, NULL },
        { "state", QUERY_TEXT, NULL },     { "containers", QUERY_NUMBER, NULL },
        { "missing", QUERY_NUMBER, NULL }, { "size", QUERY_NUMBER, "MiB" },
    };
    query_table(call->result, name, "hdfs-lite data folders", columns, COUNT_OF(columns));
    bool any_elsewhere = false;
    for (size_t i = 0; i < usage->volume_count; i++) {
        const struct dfs_volume_usage *volume = &usage->volumes[i];
        bool elsewhere = volume->state == DFS_VOLUME_ELSEWHERE;
        any_elsewhere |= elsewhere;
        struct query_cell cells[] = { query_text(volume->node),
                                      query_text(volume->folder),
                                      query_text(dfs_volume_state_name(volume->state)),
                                      count(volume->containers),
                                      elsewhere ? QUERY_NO_CELL : count(volume->missing),
                                      mebibytes(volume->stored_bytes) };
        TRY(query_row(call->result, cells, err));
    }
    if (any_elsewhere)
        query_note(call->result, "Folders on other nodes are shown as recorded. To look at them, "
                                 "run `isobar status` under mpirun or srun.");
    return 0;
}

int status_write_nodes(const struct query_call *call, const struct dfs *dfs, const char *name,
                       struct error *err)
{
    struct dfs_usage usage;
    dfs_usage(dfs, call->arena, &usage);
    return write_nodes(call, &usage, name, err);
}

static int write_storage(const struct query_call *call, const struct dfs_usage *usage,
                         struct error *err)
{
    static const struct query_column columns[] = {
        { "files", QUERY_NUMBER, NULL },       { "size", QUERY_NUMBER, "MiB" },
        { "compressed", QUERY_NUMBER, "MiB" }, { "replicas", QUERY_NUMBER, NULL },
        { "containers", QUERY_NUMBER, NULL },  { "under_replicated", QUERY_NUMBER, NULL },
        { "unavailable", QUERY_NUMBER, NULL },
    };
    query_table(call->result, "storage", "hdfs-lite", columns, COUNT_OF(columns));
    struct query_cell cells[] = { count(usage->files),
                                  mebibytes(usage->size_bytes),
                                  mebibytes(usage->stored_bytes),
                                  query_integer(usage->replicas),
                                  count(usage->containers),
                                  count(usage->under_replicated),
                                  count(usage->unavailable) };
    if (usage->under_replicated)
        query_note(call->result,
                   "Replicas are missing for %" PRIu64 " of %" PRIu64
                   " containers. Run `isobar dfs fsck --repair`.",
                   usage->under_replicated, usage->containers);
    return query_row(call->result, cells, err);
}

int status_write(const struct query_call *call, const struct dfs *dfs, struct error *err)
{
    struct dfs_usage usage;
    dfs_usage(dfs, call->arena, &usage);
    TRY(write_store(call, err));
    TRY(write_nodes(call, &usage, "nodes", err));
    return write_storage(call, &usage, err);
}
