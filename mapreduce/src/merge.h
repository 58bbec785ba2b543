/* The records of one range of keys, from runs on any ranks, in order. */
#ifndef MAPREDUCE_MERGE_H
#define MAPREDUCE_MERGE_H

#include "runs.h"

struct merge {
    /* The least record, or NULL at the end, and its key_prefix. Valid until the next advance. */
    const char *record;
    uint64_t prefix;
    uint64_t fetched_bytes; /* from other ranks */

    struct link *link;
    const struct runs *local;
    struct key_range range;
    uint64_t end_prefix;
    struct ZSTD_DCtx_s *zstd;
    struct cursor *cursors, **heap;
    size_t cursor_count, cursor_capacity, heap_count;
};

/* One merge serves many ranges in turn, and keeps its memory between them. */
void mr_merge_init(struct merge *merge, struct link *link, const struct runs *local);
void mr_merge_release(struct merge *merge);

/* Runs of one rank are listed in their own order. Together their windows take about
 * `memory_bytes`. The range is borrowed until mr_merge_end, which must follow whatever the result.
 */
int mr_merge_begin(struct merge *merge, const struct run_address *runs, size_t count,
                   struct key_range range, size_t memory_bytes, struct error *err);
int mr_merge_advance(struct merge *merge, struct error *err);
void mr_merge_end(struct merge *merge);

#endif
