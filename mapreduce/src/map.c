/* The map phase: each rank asks for splits until none is left. */
#include <stdlib.h>

#include "checkpoint.h"
#include "split_log.h"

/* What opening a file costs, as bytes that could have been mapped meanwhile. */
enum { SPLIT_OVERHEAD_BYTES = 16 << 10 };

struct mapper {
    struct mr_task task;
    struct buf reports; /* of this split's blocks */
};

static uint64_t nodes_holding(const struct runtime *runtime, const struct split *split)
{
    const struct dfs_file *file = runtime->plan.inputs[split->input].file;
    int node_count = runtime->world->network.node_count;
    if (!file || node_count == 1 || split->begin == split->end)
        return ANY_NODE;
    uint64_t nodes = 0, middle = (split->begin + split->end) / 2 / DFS_CHUNK_BYTES;
    for (int node = 0; node < node_count; node++)
        if (dfs_chunk_is_on(runtime->plan.dfs, file, middle, node))
            nodes |= node_bit(node);
    return nodes ? nodes : ANY_NODE;
}

/* A reused split of an input that is being archived must still be read, though not mapped: what a
 * killed run had archived is not kept. */
static void schedule_splits(struct runtime *runtime)
{
    const struct mr_plan *plan = &runtime->plan;
    struct schedule_task *tasks = xcalloc(plan->split_count, sizeof *tasks);
    size_t count = 0;
    uint64_t bytes = 0, reused = 0;
    for (uint32_t i = 0; i < plan->split_count; i++) {
        const struct split *split = &plan->splits[i];
        reused += runtime->split_is_reused[i];
        if (runtime->split_is_reused[i] && !plan->inputs[split->input].archive_as)
            continue;
        bytes += split->end - split->begin;
        tasks[count++] =
            (struct schedule_task){ i, split->end - split->begin + SPLIT_OVERHEAD_BYTES,
                                    nodes_holding(runtime, split) };
    }
    runtime->schedule = mr_schedule_open(runtime->world, tasks, count, MAX_GRANT);
    free(tasks);
    runtime_count(runtime, "bytes of input", plan->total_bytes);
    runtime_count(runtime, "splits", plan->split_count);
    if (reused)
        runtime_count(runtime, "splits reused", reused);
    mr_progress_stage(runtime->progress, "map", bytes);
}

/* Follows each call into the job. */
static int task_result(struct mr_task *task, int rc, struct error *err)
{
    mr_task_drain_queue(task);
    return rc >= 0 && task->rc < 0 ? error_set(err, task->rc, "%s", task->err.message) : rc;
}

static int map_block(struct mapper *mapper, const struct mr_block *block, struct error *err)
{
    struct mr_task *task = &mapper->task;
    const struct mr_job *job = task->runtime->job;
    task->report.size = 0;
    TRY(task_result(task, job->map(job->state, task, block, err), err));
    if (task->report.size) {
        write_varint(&mapper->reports, block->offset);
        write_string(&mapper->reports, buf_slice(&task->report));
    }
    return 0;
}

/* With no mapper, the lines are only archived. */
static int read_lines(struct runtime *runtime, const struct split *split, struct mapper *mapper,
                      struct error *err)
{
    TRY(mr_line_reader_seek(&runtime->reader, split, err));
    struct mr_block block;
    int rc;
    while ((rc = mr_line_reader_next(&runtime->reader, &block, err)) > 0) {
        if (mapper)
            TRY(map_block(mapper, &block, err));
        mr_link_add_progress(runtime->world->link, block.lines.size);
    }
    return rc;
}

static int map_split(struct mapper *mapper, const struct split *split, struct error *err)
{
    struct mr_task *task = &mapper->task;
    struct runtime *runtime = task->runtime;
    const struct mr_job *job = runtime->job;
    const struct input *input = &runtime->plan.inputs[split->input];
    if (input->kind == MR_INPUT_CUSTOM) {
        TRY(map_block(mapper, &(struct mr_block){ split->input, 0, input->source, input->name },
                      err));
        mr_link_add_progress(runtime->world->link, input->size_bytes);
    } else {
        TRY(read_lines(runtime, split, mapper, err));
    }
    return job->end_split ? task_result(task, job->end_split(job->state, task, err), err) : 0;
}

static int run_split(struct mapper *mapper, uint32_t index, struct error *err)
{
    struct mr_task *task = &mapper->task;
    struct runtime *runtime = task->runtime;
    struct buffer *buffer = &runtime->runs.buffer;
    task->split = index;
    task->emitted = 0;
    mapper->reports.size = 0;
    mr_counters_release(&task->counters);
    mr_buffer_begin_split(buffer, index);
    size_t used_before = buffer_used_bytes(buffer);

    int rc = map_split(mapper, &runtime->plan.splits[index], err);
    if (rc < 0) {
        /* Without this split the buffer can still be saved, unless it was folded into the rest. */
        if (task->rc < 0 || (runtime->job->combine && task->emitted))
            runtime->checkpoints->spoiled = true;
        else
            mr_buffer_drop_split(buffer);
        return rc;
    }
    mr_task_count(task, "records emitted", task->emitted);
    split_log_add(&runtime->log, index, &task->counters, buf_slice(&mapper->reports));

    /* Only a spill between splits is a checkpoint, so it is made before the next would overflow. */
    bool spilled_within = runtime->checkpoints->spoiled;
    size_t used = buffer_used_bytes(buffer), expected = (used - used_before) / 4 * 5;
    if (spilled_within || used + expected > buffer->budget || mr_checkpoint_is_due(runtime)) {
        TRY(mr_checkpoint_spill(runtime, true, err));
        mr_task_forget_keys(task);
        mr_buffer_clear(buffer, 0);
    }
    return 0;
}

static int run_splits(struct runtime *runtime, struct error *err)
{
    struct mapper mapper = { .task.runtime = runtime };
    mr_task_forget_keys(&mapper.task);
    struct grant grant = { 0 };
    uint32_t index;
    int rc = 0;
    while (rc >= 0 && !mr_runtime_is_cancelled(runtime) &&
           mr_schedule_next(runtime->world, &grant, &index))
        rc = runtime->split_is_reused[index]
                 ? read_lines(runtime, &runtime->plan.splits[index], NULL, err)
                 : run_split(&mapper, index, err);
    mr_task_release(&mapper.task);
    buf_release(&mapper.reports);
    return rc;
}

int mr_map_phase(struct runtime *runtime, struct error *err)
{
    const struct mr_job *job = runtime->job;
    int rc = mr_checkpoints_open(runtime, err);
    if (rc >= 0 && job->setup)
        rc = job->setup(job->state, buf_slice(&runtime->plan.settings), err);
    if (runtime->world->rank == 0)
        schedule_splits(runtime);
    TRY(mr_runtime_end_phase(runtime, rc, err));

    rc = run_splits(runtime, err);
    if (rc >= 0 && !mr_runtime_is_cancelled(runtime)) {
        /* Here, where a rank that is done need not wait for the others to start on these. */
        mr_buffer_sort(&runtime->runs.buffer);
        if (runtime->reader.archive)
            rc = dfs_writer_flush(runtime->reader.archive, &runtime->receipt, err);
    }
    return mr_runtime_end_phase(runtime, rc, err);
}
