/* Each line is a key, so the shuffle does the sorting. */
#include "general/text_job.h"

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    (void)state, (void)err;
    for (struct slice rest = block->lines; rest.size;)
        mr_emit(task, slice_cut(&rest, '\n'), SLICE(""));
    return 0;
}

static int reduce(void *state, struct mr_task *task, struct parts *out, struct error *err)
{
    (void)state;
    struct slice line, nothing;
    int rc;
    while ((rc = mr_next_key(task, &line, err)) > 0) {
        while ((rc = mr_next_value(task, &nothing, err)) > 0) {
            buf_add(&out->pending, line);
            buf_add_char(&out->pending, '\n');
            TRY(parts_drain(out, err));
        }
        TRY(rc);
    }
    return rc;
}

int job_sort(const struct job_context *context, const struct job_files *files,
             struct mr_summary *summary, struct error *err)
{
    struct text_job job = { .job.name = "sort", .map = map, .reduce = reduce };
    return text_job_run(&job, context, files, summary, err);
}
