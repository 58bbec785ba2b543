/* A job's output folder. Each partition writes one part, and rank 0 publishes them together. */
#ifndef JOBS_GENERAL_PARTS_H
#define JOBS_GENERAL_PARTS_H

#include "base/arena.h"
#include "jobs/general.h"

struct parts;

/* A local folder, or one in hdfs-lite. */
struct parts_kind {
    /* Sets `folder`, on every rank. */
    int (*locate)(struct parts *parts, struct error *err);
    /* On rank 0, before the job: refuses an output that is in the way. */
    int (*claim)(struct parts *parts, struct error *err);

    int (*begin)(struct parts *parts, uint32_t index, struct error *err);
    int (*write)(struct parts *parts, struct slice bytes, struct error *err);
    /* Follows every `begin` that succeeded. Returns the first failure, which `rc` may be. */
    int (*end)(struct parts *parts, int rc, struct buf *report, struct error *err);

    /* On rank 0. These two may be NULL. */
    bool (*is_intact)(struct parts *parts, uint32_t index, struct slice report);
    void (*discard)(struct parts *parts);
    int (*publish)(struct parts *parts, const struct mr_reduced *reduced, struct error *err);
};

extern const struct parts_kind local_parts, dfs_parts;

struct parts {
    const struct parts_kind *kind;
    const struct job_target *target;
    struct dfs *dfs;
    struct arena arena;
    const char *folder;
    struct buf pending;     /* append to it, then call parts_drain */
    uint64_t written_bytes; /* of this part */

    /* Of a local folder. */
    const char *staging;
    struct vfs_file *lock, *file;
    uint64_t checksum;

    /* Of one in hdfs-lite. */
    struct dfs_writer *writer;
    struct dfs_stream stream;
};

#define PART_PREFIX "part-"

/* Parts are written in pieces of just this size, but for the last. */
enum { PART_PIECE_BYTES = 256 << 10 };

/* Release `parts` whatever the result. */
int parts_init(struct parts *parts, const struct job_target *target, struct dfs *dfs,
               struct error *err);
void parts_release(struct parts *parts);

const char *parts_path(struct parts *parts, const char *folder, uint32_t index);
bool is_part_name(const char *name);
/* The failure for an output that exists, where `stranger` is a file in it that is no part. */
int parts_refuse(const struct parts *parts, const char *stranger, struct error *err);

/* Writes the whole pieces of `pending`, or all of it. */
int parts_flush(struct parts *parts, bool all, struct error *err);

static inline int parts_drain(struct parts *parts, struct error *err)
{
    return parts->pending.size < PART_PIECE_BYTES ? 0 : parts_flush(parts, false, err);
}

#endif
