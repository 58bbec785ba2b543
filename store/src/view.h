#ifndef STORE_VIEW_H
#define STORE_VIEW_H

#include "read/merge.h"

struct store_view {
    struct store *store;
    struct manifest *manifest;
    struct memstore *memstore;
    uint64_t memstore_count, sequence;
    int64_t now_ms;            /* what has expired is settled when the view is opened */
    struct arena arena;        /* for the lists that it returns */
    struct store_scan *getter; /* reused by every get */
};

static inline struct merge_input view_input(const struct store_view *view,
                                            const struct table *table, size_t family)
{
    return (struct merge_input){
        .table = table,
        .family = family,
        .memstore = view->memstore,
        .memstore_count = view->memstore_count,
        .now_ms = view->now_ms,
    };
}

/* Leaves the memory of the view's gets to the store's next view, unless there is much of it. */
void view_release_getter(struct store_view *view);

/* For the holder of the commit lock: a view that includes what it has not yet committed. */
struct store_view *view_of_writer(struct store *store);

#endif
