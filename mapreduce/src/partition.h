/* Dividing the keys among reduce tasks. */
#ifndef MAPREDUCE_PARTITION_H
#define MAPREDUCE_PARTITION_H

#include "runs.h"

struct partitions {
    struct partition {
        struct slice start;    /* a short key; the first is empty */
        uint64_t weight_bytes; /* an estimate */
    } * items;
    size_t count, capacity;
    struct arena arena;
};

struct partition_rules {
    int ranks;
    uint32_t count; /* of equal parts, or zero to go by these sizes */
    uint64_t min_bytes, max_bytes;
};

/* Appends keys of these runs, each weighted by the bytes that follow it. The buffer is sorted.
 * Samples from several ranks may be concatenated. */
void mr_partition_sample(const struct runs *runs, struct buf *samples);

/* These fill an empty `partitions`. */
void mr_partitions_by_range(struct partitions *partitions, struct slice samples,
                            const struct partition_rules *rules);
void mr_partitions_by_hash(struct partitions *partitions, struct slice samples, uint32_t count);
void mr_partitions_read(struct partitions *partitions, struct reader *in);

void mr_partitions_write(const struct partitions *partitions, struct buf *out);
struct key_range mr_partitions_range(const struct partitions *partitions, size_t index);
void mr_partitions_release(struct partitions *partitions);

#endif
