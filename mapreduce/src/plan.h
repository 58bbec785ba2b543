/* A job's inputs and the splits that they are cut into, the same on every rank. */
#ifndef MAPREDUCE_PLAN_H
#define MAPREDUCE_PLAN_H

#include <sys/stat.h>

#include "base/arena.h"
#include "mapreduce/job.h"

struct input {
    enum mr_input_kind kind;
    struct slice source; /* a terminated path, or the description */
    const char *name;
    const char *archive_as; /* or NULL */
    uint64_t size_bytes;
    struct digest version;       /* differs whenever the content does */
    const struct dfs_file *file; /* of an input in hdfs-lite */
};

struct split {
    uint32_t input;
    uint64_t begin, end;
};

struct mr_plan {
    struct dfs *dfs;
    struct buf settings;
    struct input *inputs;
    size_t input_count, input_capacity;
    struct split *splits; /* by input and offset; every input has one at least */
    size_t split_count, split_capacity;
    uint64_t block_bytes, total_bytes;
    struct arena arena;
};

/* Only what decides the result, unless `with_archives`. */
void mr_plan_encode(const struct mr_plan *plan, bool with_archives, struct buf *out);
/* Into an empty plan. Fails if an input in hdfs-lite is no longer what rank 0 saw. */
int mr_plan_decode(struct mr_plan *plan, struct slice bytes, struct error *err);

void mr_plan_cut_splits(struct mr_plan *plan, const struct mr_job *job);
void mr_plan_release(struct mr_plan *plan);

/* Of a local file. Its `low` half, the time of the last write, is the same from every node. */
struct digest mr_file_version(const struct stat *status);

#endif
