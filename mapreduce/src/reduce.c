/* The reduce phase: each rank asks for partitions, and merges each from all ranks' runs. */
#include "base/cpu.h"
#include "checkpoint.h"
#include "journal.h"

enum { PROGRESS_STEP_BYTES = 1 << 20 };

/* A value stays valid because the merge moves past it only when the next is asked for. */
static ALWAYS_INLINE int pass_given_value(struct mr_task *task, struct error *err)
{
    if (!task->value_given)
        return 0;
    task->value_given = false;
    task->unreported_bytes += record_size(task->merge.record);
    if (UNLIKELY(task->unreported_bytes >= PROGRESS_STEP_BYTES)) {
        mr_link_add_progress(task->runtime->world->link, task->unreported_bytes);
        task->unreported_bytes = 0;
        if (mr_task_cancelled(task))
            return error_set(err, ERR_IO, "the job was cancelled");
    }
    TRY(mr_merge_advance(&task->merge, err));
    const struct merge *merge = &task->merge;
    task->has_key = merge->record && merge->prefix == task->key_prefix &&
                    slice_equal(record_key(merge->record), buf_slice(&task->key));
    return 0;
}

int mr_next_value(struct mr_task *task, struct slice *value, struct error *err)
{
    TRY(pass_given_value(task, err));
    if (!task->has_key)
        return 0;
    *value = record_value(task->merge.record);
    task->value_given = true;
    return 1;
}

int mr_next_key(struct mr_task *task, struct slice *key, struct error *err)
{
    while (task->has_key) {
        task->value_given = true;
        TRY(pass_given_value(task, err));
    }
    if (!task->merge.record)
        return 0;
    task->key.size = 0;
    buf_add(&task->key, record_key(task->merge.record));
    task->key_prefix = task->merge.prefix;
    task->has_key = true;
    *key =
        slice_skip(buf_slice(&task->key), task->runtime->hash_partitions ? HASH_PREFIX_BYTES : 0);
    return 1;
}

static int reduce_partition(struct mr_task *task, uint32_t index, struct error *err)
{
    struct runtime *runtime = task->runtime;
    const struct mr_job *job = runtime->job;
    struct key_range range = mr_partitions_range(&runtime->partitions, index);
    struct mr_partition partition = { .index = index, .count = runtime->partitions.count };
    if (!runtime->hash_partitions) {
        partition.start = range.start;
        partition.end = range.end;
    }
    task->has_key = task->value_given = false;
    task->report.size = 0;
    mr_counters_release(&task->counters);

    int rc = mr_merge_begin(&task->merge, runtime->catalog, runtime->catalog_count, range,
                            runtime_merge_bytes(runtime), err);
    if (rc >= 0)
        rc = job->reduce(job->state, task, &partition, err);
    if (task->merge.fetched_bytes)
        runtime_count(runtime, "bytes between ranks", task->merge.fetched_bytes);
    mr_merge_end(&task->merge);
    return rc;
}

static int run_partitions(struct mr_task *task, struct error *err)
{
    struct runtime *runtime = task->runtime;
    struct link *link = runtime->world->link;
    struct grant grant = { 0 };
    uint32_t index;
    for (bool more = mr_schedule_next(runtime->world, &grant, &index);
         more && !mr_runtime_is_cancelled(runtime);) {
        if (mr_checkpoint_is_due(runtime))
            mr_checkpoint_save_copy(runtime);
        TRY(reduce_partition(task, index, err));

        struct buf result = { 0 };
        mr_journal_encode_result(index, &task->counters, buf_slice(&task->report), &result);
        uint64_t ticket = mr_link_call(link, 0, SERVICE_RESULT, buf_slice(&result));
        more = mr_schedule_next(runtime->world, &grant, &index);
        mr_link_await(link, 0, ticket, &result);
        buf_release(&result);
    }
    return 0;
}

int mr_reduce_phase(struct runtime *runtime, struct error *err)
{
    const struct mr_job *job = runtime->job;
    struct mr_task task = { .runtime = runtime };
    buf_reserve(&task.key, 1); /* so that even an empty key points somewhere */
    mr_merge_init(&task.merge, runtime->world->link, &runtime->runs);
    int rc = job->prepare ? job->prepare(job->state, buf_slice(&runtime->verdict), err) : 0;
    if (rc >= 0)
        rc = run_partitions(&task, err);
    if (rc >= 0 && job->end_reduce)
        rc = job->end_reduce(job->state, err);
    mr_task_release(&task);
    return mr_runtime_end_phase(runtime, rc, err);
}
