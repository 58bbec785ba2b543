/* One run of a job, as one rank sees it. job.c takes it through the phases declared here. */
#ifndef MAPREDUCE_RUNTIME_H
#define MAPREDUCE_RUNTIME_H

#include "key_table.h"
#include "line_reader.h"
#include "merge.h"
#include "partition.h"
#include "progress.h"
#include "schedule.h"

/* With MR_BY_HASH a key is stored behind its partition's number, big-endian. Partitions are then
 * ranges of stored keys, and the rest of the runtime knows no other kind. */
enum { HASH_PREFIX_BYTES = 2 };

/* These follow `work_name` in the names of what a run leaves for the next. */
#define JOURNAL_SUFFIX ".journal"
#define SPILLS_SUFFIX ".spills"

struct runtime {
    struct mr_world *world;
    const struct mr_job *job;
    struct mr_options options; /* with the defaults filled in */
    uint64_t alarm;            /* the one that cancels this job */
    struct arena arena;

    struct mr_plan plan;
    uint32_t hash_partitions; /* zero with ranges */
    const char *work_name;    /* the same for all runs that may share their work, and no others */
    bool *split_is_reused;

    struct line_reader reader;
    struct buf receipt; /* for what the reader archived */
    struct runs runs;
    struct buf log;              /* of the splits whose records are in `runs`: see split_log.h */
    struct mr_counters counters; /* of this rank's own doings, such as spills */
    struct checkpoints *checkpoints;

    struct run_address *catalog; /* of all ranks */
    size_t catalog_count;
    struct partitions partitions;
    struct buf verdict;

    /* On rank 0 only. */
    struct mr_summary summary;
    struct mr_history_entry *history_entry;
    struct progress *progress;
    struct schedule *schedule;
    struct journal *journal;
    struct mr_mapped mapped;
};

/* A small record on its way to the combiner. */
struct queued_record {
    uint64_t hash;
    uint8_t key_size, value_size;
    char bytes[54];
};

enum { QUEUED_RECORDS = 64 };

struct mr_task {
    struct runtime *runtime;
    struct buf report;
    struct mr_counters counters;

    /* Of a map. */
    uint32_t split;
    int64_t emitted;
    int rc; /* the first failure to emit */
    struct error err;
    struct key_table keys;
    struct queued_record queue[QUEUED_RECORDS];
    size_t queued;

    /* Of a reduce. */
    struct merge merge;
    struct buf key; /* as stored */
    uint64_t key_prefix;
    bool has_key, value_given;
    uint64_t unreported_bytes;
};

void mr_task_release(struct mr_task *task);

/* Whether any rank has failed or been asked to stop. */
bool mr_runtime_is_cancelled(const struct runtime *runtime);

/* Collective. Ends a phase that this rank left with `rc`, and cancels it on the others if that is
 * a failure. A failure that only follows from a cancellation gives way to its cause. */
int mr_runtime_end_phase(struct runtime *runtime, int rc, struct error *err);

static inline void runtime_count(struct runtime *runtime, const char *counter, uint64_t amount)
{
    mr_counters_add(&runtime->counters, slice_from(counter), (int64_t)amount);
}

/* How finely spills are indexed, and so the least that a merge holds of each. */
static inline size_t runtime_block_bytes(const struct runtime *runtime)
{
    return MIN(MAX(runtime->options.memory_bytes / 2048, 16 << 10), 128 << 10);
}

/* What a merge may use, beyond the budget of the buffer. */
static inline size_t runtime_merge_bytes(const struct runtime *runtime)
{
    return runtime->options.memory_bytes / 4;
}

/* Each is collective. */
int mr_plan_phase(struct runtime *runtime, struct error *err);
int mr_map_phase(struct runtime *runtime, struct error *err);
int mr_shuffle_phase(struct runtime *runtime, struct error *err);
int mr_reduce_phase(struct runtime *runtime, struct error *err);

/* Follows every emptying of the buffer, and precedes the first emit. */
void mr_task_forget_keys(struct mr_task *task);
/* Brings all that has been emitted into the buffer. */
void mr_task_drain_queue(struct mr_task *task);

#endif
