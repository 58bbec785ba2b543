#include "load/load.h"

#include <stdlib.h>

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
    const struct mr_job job = {
        .name = names[request->action],
        .state = &load,
        .cr_ends_lines = true,
        /* Each partition writes and syncs a file for every family. */
        .min_partition_bytes = 12 << 20,
        .plan = load_plan,
        .setup = load_setup,
        .map = load_map,
        .review = load_review,
        .prepare = load_prepare,
        .reduce = load_reduce,
        .commit = load_commit,
    };

    struct mr_summary run;
    int rc = mr_run(context->world, &job, &context->options, &run, err);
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
