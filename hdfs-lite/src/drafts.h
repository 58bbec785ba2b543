/* Receipts, and the drafts that are put together from them. */
#ifndef DFS_DRAFTS_H
#define DFS_DRAFTS_H

#include "catalog.h"

struct draft_chunk {
    const char *name;
    uint64_t index;
    uint32_t size; /* 0 only for a last chunk, which then marks the end and is not stored */
    bool last;
    struct chunk chunk;
};

struct dfs_drafts {
    struct arena arena;
    struct volume *volumes;
    size_t volume_count, volume_capacity;
    struct container *containers;
    size_t container_count, container_capacity;
    struct draft_chunk *chunks;
    size_t chunk_count, chunk_capacity;
    bool sorted;
};

void dfs_receipt_add_volume(struct buf *receipt, const struct volume *volume);
void dfs_receipt_add_container(struct buf *receipt, const struct container *container);
void dfs_receipt_add_chunk(struct buf *receipt, const struct draft_chunk *chunk);

#endif
