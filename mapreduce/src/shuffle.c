/* Between map and reduce. No records move yet: rank 0 learns what every rank has, lets the job
 * review it, and tells all ranks how the keys are divided and where the runs are. */
#include <stdlib.h>

#include "checkpoint.h"
#include "journal.h"
#include "split_log.h"

enum { DEFAULT_MIN_PARTITION_BYTES = 2 << 20, DEFAULT_MAX_PARTITION_BYTES = 64 << 20 };

/* What each rank tells rank 0. Each part may be concatenated with the same of other ranks. */
enum { LOG, RECEIPT, CATALOG, SAMPLES, PART_COUNT };

static void write_catalog(const struct runtime *runtime, struct buf *out)
{
    for (uint32_t run = 0; run <= runtime->runs.spill_count; run++) {
        struct run_address address;
        if (!mr_runs_address(&runtime->runs, runtime->world->rank, run, &address))
            continue;
        write_varint(out, address.rank);
        write_varint(out, address.run);
        write_u8(out, address.spilled);
        write_string(out, address.first);
        write_string(out, address.last);
    }
}

static void read_catalog(struct runtime *runtime, struct slice bytes)
{
    size_t capacity = 0;
    for (struct reader in = reader_of(arena_copy(&runtime->arena, bytes)); in.rest.size;) {
        ARRAY_RESERVE(runtime->catalog, capacity, runtime->catalog_count + 1);
        struct run_address *address = &runtime->catalog[runtime->catalog_count++];
        address->rank = (int)read_varint(&in);
        address->run = read_varint(&in);
        address->spilled = read_u8(&in);
        address->first = read_string(&in);
        address->last = read_string(&in);
    }
}

static void gather_parts(struct runtime *runtime, struct buf parts[PART_COUNT])
{
    struct buf mine = { 0 }, all = { 0 };
    buf_add(&parts[LOG], buf_slice(&runtime->log));
    buf_add(&parts[RECEIPT], buf_slice(&runtime->receipt));
    write_catalog(runtime, &parts[CATALOG]);
    mr_partition_sample(&runtime->runs, &parts[SAMPLES]);
    for (int part = 0; part < PART_COUNT; part++) {
        write_string(&mine, buf_slice(&parts[part]));
        parts[part].size = 0;
    }
    mr_world_gather(runtime->world, buf_slice(&mine), &all);
    for (struct reader ranks = reader_of(buf_slice(&all)); ranks.rest.size;) {
        struct reader in = reader_of(read_string(&ranks));
        for (int part = 0; part < PART_COUNT; part++)
            buf_add(&parts[part], read_string(&in));
    }
    buf_release(&mine);
    buf_release(&all);
}

static void read_log(struct runtime *runtime, struct slice log)
{
    const struct mr_plan *plan = &runtime->plan;
    struct split_entry *entries = xcalloc(plan->split_count, sizeof *entries), entry;
    for (struct reader in = reader_of(arena_copy(&runtime->arena, log));
         split_log_next(&in, &entry);)
        entries[entry.split] = entry;

    struct buf reports = { 0 };
    for (size_t split = 0; split < plan->split_count; split++) {
        struct reader counters = reader_of(entries[split].counters);
        mr_counters_read(&runtime->summary.counters, &counters);
        for (struct reader in = reader_of(entries[split].reports); in.rest.size;) {
            struct mr_block_report report = { plan->splits[split].input,
                                              .offset = read_varint(&in) };
            report.bytes = read_string(&in);
            buf_append(&reports, &report, sizeof report);
        }
    }
    runtime->mapped.reports = (const void *)arena_copy(&runtime->arena, buf_slice(&reports)).data;
    runtime->mapped.report_count = reports.size / sizeof(struct mr_block_report);
    buf_release(&reports);
    free(entries);
}

static void cut_partitions(struct runtime *runtime, struct slice samples)
{
    const struct mr_job *job = runtime->job;
    if (runtime->hash_partitions) {
        mr_partitions_by_hash(&runtime->partitions, samples, runtime->hash_partitions);
        return;
    }
    struct partition_rules rules = {
        runtime->world->size,
        job->partitions,
        job->min_partition_bytes ? job->min_partition_bytes : DEFAULT_MIN_PARTITION_BYTES,
        job->max_partition_bytes ? job->max_partition_bytes : DEFAULT_MAX_PARTITION_BYTES,
    };
    /* A partition reads about a block too many of each spill, which should be little beside it. */
    uint64_t waste_bytes = 0;
    for (size_t i = 0; i < runtime->catalog_count; i++)
        waste_bytes += runtime->catalog[i].spilled ? runtime_block_bytes(runtime) : 0;
    rules.min_bytes = MAX(rules.min_bytes, 2 * waste_bytes);
    rules.max_bytes = MAX(rules.max_bytes, 8 * waste_bytes);
    mr_partitions_by_range(&runtime->partitions, samples, &rules);
}

/* Shares are in order of key, as splits are in order of input. So if the input is sorted, most of
 * a rank's share is what it mapped itself. */
static void schedule_partitions(struct runtime *runtime)
{
    const struct partitions *partitions = &runtime->partitions;
    struct schedule_task *tasks = xcalloc(partitions->count, sizeof *tasks);
    size_t count = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < partitions->count; i++) {
        if (mr_journal_has_result(runtime->journal, i))
            continue;
        tasks[count++] =
            (struct schedule_task){ i, partitions->items[i].weight_bytes + 1, ANY_NODE };
        bytes += partitions->items[i].weight_bytes;
    }
    mr_schedule_close(runtime->schedule);
    runtime->schedule = mr_schedule_open(runtime->world, tasks, count, 1);
    free(tasks);
    runtime_count(runtime, "partitions", partitions->count);
    if (count < partitions->count)
        runtime_count(runtime, "partitions reused", partitions->count - count);
    mr_progress_stage(runtime->progress, "reduce", bytes);
}

static int decide(struct runtime *runtime, const struct buf parts[PART_COUNT], struct error *err)
{
    const struct mr_job *job = runtime->job;
    read_log(runtime, buf_slice(&parts[LOG]));
    read_catalog(runtime, buf_slice(&parts[CATALOG]));
    runtime->mapped.drafts = dfs_drafts_new();
    TRY(dfs_drafts_receive(runtime->mapped.drafts, buf_slice(&parts[RECEIPT]), err));
    if (job->review)
        TRY(job->review(job->state, &runtime->mapped, &runtime->verdict, err));

    struct slice verdict = buf_slice(&runtime->verdict);
    if (runtime->options.fresh ||
        !mr_journal_resume(runtime->journal, job, verdict, &runtime->partitions))
        cut_partitions(runtime, buf_slice(&parts[SAMPLES]));
    mr_journal_begin(runtime->journal, verdict, &runtime->partitions);
    mr_link_serve(runtime->world->link, SERVICE_RESULT, mr_journal_serve, runtime->journal);
    schedule_partitions(runtime);
    return 0;
}

static void announce(struct runtime *runtime, struct slice catalog)
{
    struct buf bytes = { 0 };
    write_string(&bytes, buf_slice(&runtime->verdict));
    write_string(&bytes, catalog);
    mr_partitions_write(&runtime->partitions, &bytes);
    mr_world_broadcast(runtime->world, &bytes);
    if (runtime->world->rank > 0) {
        struct reader in = reader_of(buf_slice(&bytes));
        buf_add(&runtime->verdict, read_string(&in));
        read_catalog(runtime, read_string(&in));
        mr_partitions_read(&runtime->partitions, &in);
    }
    buf_release(&bytes);
}

int mr_shuffle_phase(struct runtime *runtime, struct error *err)
{
    mr_progress_stage(runtime->progress, "shuffle", 0);
    TRY(mr_runtime_end_phase(runtime, mr_checkpoints_compact(runtime, err), err));
    mr_link_serve(runtime->world->link, SERVICE_FETCH, mr_runs_serve, &runtime->runs);

    struct buf parts[PART_COUNT] = { 0 };
    gather_parts(runtime, parts);
    int rc = runtime->world->rank == 0 ? decide(runtime, parts, err) : 0;
    rc = mr_runtime_end_phase(runtime, rc, err);
    if (rc >= 0)
        announce(runtime, buf_slice(&parts[CATALOG]));
    for (int part = 0; part < PART_COUNT; part++)
        buf_release(&parts[part]);
    return rc;
}
