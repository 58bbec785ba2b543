#include "general/text_job.h"

#include "base/bytes.h"

static int plan(void *state, struct mr_plan *plan, struct error *err)
{
    struct text_job *self = state;
    write_string(mr_plan_settings(plan), self->settings);
    write_string(mr_plan_settings(plan), slice_from(self->parts.folder));
    TRY(self->parts.kind->claim(&self->parts, err));
    return source_plan(&self->source, plan, err);
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    struct text_job *self = state;
    return source_map(&self->source, task, block, self->map, self, err);
}

static int reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                  struct error *err)
{
    struct text_job *self = state;
    struct parts *parts = &self->parts;
    parts->written_bytes = parts->pending.size = 0;
    TRY(parts->kind->begin(parts, partition->index, err));
    int rc = self->reduce(self, task, parts, err);
    if (rc >= 0)
        rc = parts_flush(parts, true, err);
    mr_task_count(task, "bytes of output", (int64_t)parts->written_bytes);
    return parts->kind->end(parts, rc, mr_task_report(task), err);
}

static bool reuse(void *state, uint32_t partition, struct slice report)
{
    struct parts *parts = &((struct text_job *)state)->parts;
    return parts->kind->is_intact && parts->kind->is_intact(parts, partition, report);
}

static int commit(void *state, const struct mr_reduced *reduced, struct error *err)
{
    struct parts *parts = &((struct text_job *)state)->parts;
    return parts->kind->publish(parts, reduced, err);
}

static void abort_job(void *state, bool resumable)
{
    struct parts *parts = &((struct text_job *)state)->parts;
    if (!resumable && parts->kind->discard)
        parts->kind->discard(parts);
}

int text_job_run(struct text_job *self, const struct job_context *context,
                 const struct job_files *files, struct mr_summary *summary, struct error *err)
{
    struct mr_job *job = &self->job;
    job->state = self;
    job->plan = plan;
    job->map = map;
    job->reduce = reduce;
    job->reuse = reuse;
    job->commit = commit;
    job->abort = abort_job;

    self->source = (struct source){ .context = context, .given = &files->in };
    int rc = parts_init(&self->parts, &files->out, context->options.dfs, err);
    if (rc >= 0)
        rc = source_open(&self->source, err);
    if (rc >= 0)
        rc = mr_run(context->world, job, &context->options, summary, err);
    parts_release(&self->parts);
    source_release(&self->source);
    return rc;
}
