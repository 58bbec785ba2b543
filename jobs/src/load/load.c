#include "load/load.h"

#include <stdlib.h>

#include "base/memory.h"
#include "query/schema.h"

static void release_coordinator(struct load *load)
{
    struct coordinator *rank0 = &load->rank0;
    store_bulk_close(rank0->bulk);
    load_unlock(load);
    for (size_t i = 0; i < rank0->source_count; i++)
        free(rank0->sources[i].problems);
    free(rank0->sources);
    free(rank0->user_formats);
    inputs_release(&rank0->inputs);
    wx_formats_free(rank0->formats);
    buf_release(&rank0->own_thresholds);
    buf_release(&rank0->thresholds);
    buf_release(&rank0->notes);
}

int job_load(const struct job_context *context, const struct load_request *request,
             struct buf *summary, struct error *err)
{
    static const char *const names[] = {
        [LOAD_FILES] = "load", [LOAD_UNLOAD] = "unload", [LOAD_REBUILD] = "rebuild"
    };
    struct load load = { .context = context,
                         .request = request,
                         .store = schema_store_open(context->root, NULL) };
    load.job = (struct mr_job){
        .name = names[request->action],
        .state = &load,
        .cr_ends_lines = true,
        .min_partition_bytes = MIN_PARTITION_BYTES,
        .plan = load_plan,
        .setup = load_setup,
        .map = load_map,
        .review = load_review,
        .prepare = load_prepare,
        .reduce = load_reduce,
        .end_reduce = load_end_reduce,
        .commit = load_commit,
    };

    struct mr_summary run;
    int rc = mr_run(context->world, &load.job, &context->options, &run, err);
    if (rc == 0 && mr_world_rank(context->world) == 0)
        load_summarise(&load, &run, summary);
    else
        buf_add(summary, buf_slice(&load.rank0.notes));

    mr_summary_release(&run);
    load_reducer_free(load.reducer);
    wx_parser_free(load.parser);
    wx_formats_free(load.formats);
    release_coordinator(&load);
    store_close(load.store);
    arena_release(&load.arena);
    return rc;
}

uint64_t load_work_bytes(const char *root, uint64_t input_bytes)
{
    /* A short line may make its whole station be read back, which costs about as much as parsing
     * three times its stored size. */
    enum { MOST_PER_INPUT_BYTE = 4000, PER_STORED_BYTE = 3 };
    struct store *store = schema_store_open(root, NULL);
    struct store_view *view = NULL;
    const struct store_region *regions;
    struct error ignored;
    uint64_t stored = 0;
    if (store_view_open(store, &view, &ignored) == 0)
        for (int i = store_list_regions(view, schema_tables[SCHEMA_OBSERVATIONS].name, &regions,
                                        &ignored);
             i > 0; i--)
            stored += regions[i - 1].size_bytes;
    store_view_close(view);
    store_close(store);
    return input_bytes + MIN(stored * PER_STORED_BYTE, input_bytes * MOST_PER_INPUT_BYTE);
}
