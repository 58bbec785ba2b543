/* MapReduce jobs. A job is a struct of plain C functions, which the runtime calls in this order:
 *
 *     rank 0       plan                                   names the inputs
 *     every rank   setup, then map for each block         emits keys and values
 *     rank 0       review                                 sees what the maps reported
 *     every rank   prepare, reduce for each partition, end_reduce
 *     rank 0       commit, or else abort                  publishes what the reduces wrote
 *     every rank   teardown
 *
 * Only `plan`, `map` and `reduce` are required. All run on the thread that called mr_run, get
 * that rank's `job->state` first, and return 0 or a negative error, which fails the job on every
 * rank. What they are passed is borrowed for the call, and what they pass in is copied.
 *
 * Keys are ordered by memcmp. A key's values come in the order of input, then of offset, then of
 * emission, on any number of ranks.
 *
 * A job that was killed or stopped, or that failed with ERR_IO, leaves its finished work behind.
 * Running it again reuses that work if the program, the job's name, the plan's settings and the
 * inputs are all unchanged. So what `map` emits and reports must depend on nothing else. */
#ifndef MAPREDUCE_JOB_H
#define MAPREDUCE_JOB_H

#include <stdint.h>
#include <stdio.h>

#include "base/buf.h"
#include "dfs/write.h"
#include "mapreduce/history.h"
#include "mapreduce/world.h"

enum {
    MR_PADDING_BYTES = 64,
    MR_MAX_LINE_BYTES = 1 << 20,
    MR_MAX_KEY_BYTES = 2 << 20,
    MR_MAX_VALUE_BYTES = 256 << 20,
    MR_MAX_PARTITIONS = 1 << 16,
    MR_MIN_MEMORY_BYTES = 1 << 20,
    MR_DEFAULT_MEMORY_BYTES = 512 << 20,
};

struct mr_plan;
struct mr_task; /* one split being mapped, or one partition being reduced */

/* ---- Plan ---- */

enum mr_input_kind {
    MR_INPUT_FILE,   /* a regular file, at the same path on every node */
    MR_INPUT_DFS,    /* a file in hdfs-lite */
    MR_INPUT_CUSTOM, /* one split that the job reads itself: `map` is given `description` */
};

struct mr_input {
    enum mr_input_kind kind;
    const char *path;
    const char *name; /* for messages; NULL means `path` */
    /* If not NULL, the pass that maps this FILE also copies it into hdfs-lite, as a draft of this
     * name, which no other input has. */
    const char *archive_as;

    struct slice description; /* of a CUSTOM input; it must differ whenever the data does */
    uint64_t size_bytes;      /* of a CUSTOM input, roughly */
};

/* Adds the next input; they are numbered from 0. Fails if it is absent or not a regular file. */
int mr_plan_add(struct mr_plan *plan, const struct mr_input *input, struct error *err);

/* The bytes that every rank's `setup` will get, empty at first. */
struct buf *mr_plan_settings(struct mr_plan *plan);

/* ---- Map ---- */

/* Whole lines with their terminators, which only the input's last line may lack: about
 * `block_bytes`, and never empty. MR_PADDING_BYTES on either side may be read, but hold nothing of
 * meaning. Inputs are cut into the same blocks on any number of ranks. */
struct mr_block {
    uint32_t input;
    uint64_t offset; /* of the first byte, in the input */
    struct slice lines;
    const char *input_name;
};

/* Emitting cannot fail. If a spill does, or a record is past the limits above, the task fails as
 * soon as `map` returns. */
void mr_emit(struct mr_task *task, struct slice key, struct slice value);

/* Emits without a copy: returns unaligned room for a value of up to `max_bytes`, and
 * MR_PADDING_BYTES more that may be scribbled on. mr_emit_end gives the size that was used. */
char *mr_emit_begin(struct mr_task *task, struct slice key, size_t max_bytes);
void mr_emit_end(struct mr_task *task, size_t value_bytes);

/* ---- Map and reduce ---- */

/* Where to write what rank 0 should know of this block or partition; empty at first. */
struct buf *mr_task_report(struct mr_task *task);

/* Adds to a named total of the job. Call it for a block or a key, not for each record. */
void mr_task_count(struct mr_task *task, const char *counter, int64_t amount);

/* Whether the job is ending early, so that a slow task may as well give up with any error. */
bool mr_task_cancelled(const struct mr_task *task);

/* ---- Reduce ---- */

struct mr_partition {
    uint32_t index, count;
    /* With range partitions, keys are at least `start` and less than `end`. The first `start` and
     * the last `end` are empty, for no bound. Every other bound is a key that was emitted, or the
     * first 256 bytes of one. */
    struct slice start, end;
};

/* Moves to the partition's next key, past any values left unread. Returns 1, 0 at the end, or a
 * negative error. `key` is valid until the next mr_next_key. */
int mr_next_key(struct mr_task *task, struct slice *key, struct error *err);

/* The key's next value: 1, 0 after its last, or a negative error. It is not copied if this rank
 * holds it in memory, and MR_PADDING_BYTES after it may be read. It is valid only until the next
 * call of either function, since a key's values need not fit in memory together. */
int mr_next_value(struct mr_task *task, struct slice *value, struct error *err);

/* ---- Review and commit ---- */

struct mr_block_report {
    uint32_t input;
    uint64_t offset;
    struct slice bytes;
};

struct mr_mapped {
    /* One for each block whose report is not empty, ordered by input and offset. */
    const struct mr_block_report *reports;
    size_t report_count;
    /* The archived inputs, whole and durable: dfs_drafts_find gives the content hash of one. Those
     * that `commit` does not add to the namespace are dropped. */
    struct dfs_drafts *drafts;
};

struct mr_reduced {
    const struct mr_mapped *mapped;
    const struct slice *reports; /* one for each partition, in order */
    size_t partition_count;
};

/* ---- The job ---- */

enum mr_partitioning {
    /* Ranges of keys, cut from a sample of the bytes emitted. Each rank's share ends in ever
     * smaller partitions, which idle ranks take over, so that all finish together. */
    MR_BY_RANGE,
    MR_BY_HASH, /* each partition is sorted, but they interleave */
};

struct mr_job {
    const char *name;
    void *state;

    bool cr_ends_lines;   /* lines end in LF, CRLF or a bare CR; otherwise only in LF */
    uint64_t block_bytes; /* default 1 MiB; rounded up to whole chunks of hdfs-lite */
    uint64_t split_bytes; /* the input of one map task; default 4 blocks */

    /* Ranges are cut after `review`, which may still change the three numbers. */
    enum mr_partitioning partitioning;
    uint32_t partitions;          /* this many, or with ranges at most; zero goes by size */
    uint64_t min_partition_bytes; /* of emitted records, roughly; default 2 MiB */
    uint64_t max_partition_bytes; /* default 64 MiB; one key is never divided */

    int (*plan)(void *state, struct mr_plan *plan, struct error *err);
    int (*setup)(void *state, struct slice settings, struct error *err);

    int (*map)(void *state, struct mr_task *task, const struct mr_block *block, struct error *err);
    /* Follows the last block of each split, and may still emit and count. */
    int (*end_split)(void *state, struct mr_task *task, struct error *err);
    /* Folds `value` into the `size` bytes of an earlier value of its key, or returns false to have
     * both kept. It applies to mr_emit only, to any values in any order, or to none. */
    bool (*combine)(void *state, char *into, size_t size, struct slice value);

    /* What it writes to `verdict` is given to every rank's `prepare`. */
    int (*review)(void *state, const struct mr_mapped *mapped, struct buf *verdict,
                  struct error *err);
    int (*prepare)(void *state, struct slice verdict, struct error *err);

    /* There is always at least one partition, and any may be empty. */
    int (*reduce)(void *state, struct mr_task *task, const struct mr_partition *partition,
                  struct error *err);
    /* Follows a rank's last partition: the place to wait for what `reduce` left running. */
    int (*end_reduce)(void *state, struct error *err);
    /* On rank 0: whether what an earlier run's `reduce` wrote is still there, intact. Without this
     * function, every partition is reduced again. */
    bool (*reuse)(void *state, uint32_t partition, struct slice report);

    int (*commit)(void *state, const struct mr_reduced *reduced, struct error *err);
    /* Follows any failure, even of `plan` or `commit`, once every rank has stopped work.
     * `resumable` says whether a rerun could reuse what `reduce` has written. */
    void (*abort)(void *state, bool resumable);
    /* Always called, even if `setup` was not. */
    void (*teardown)(void *state);
};

struct mr_options {
    /* Opened by each rank on mr_world_network. May be NULL if no input needs it. */
    struct dfs *dfs;
    /* Where history is kept; made once `plan` has succeeded. Only rank 0 uses it. */
    const char *jobs_folder;
    /* For spills and checkpoints; may be local to each node. NULL means `jobs_folder`. */
    const char *scratch_folder;
    const char *title;     /* what the history says this run was, such as its arguments */
    uint64_t memory_bytes; /* for each rank's emitted records; zero is the default */
    double checkpoint_s;   /* about the most work that a kill may cost; default 5 */
    bool fresh;            /* reuse nothing from an earlier run */
    FILE *progress;        /* shows a progress bar, if it is a terminal */
};

/* Collective. Runs the job, and returns the same result on every rank. `summary` may be NULL;
 * otherwise it is filled on rank 0, zeroed elsewhere, and the caller releases it whatever the
 * result. */
int mr_run(struct mr_world *world, const struct mr_job *job, const struct mr_options *options,
           struct mr_summary *summary, struct error *err);

#endif
