/* The one rule that decides which entries count, for reads, flushes and compactions alike.
 *
 * A put is hidden by a marker that covers it and was written later. Of the rest, a column keeps its
 * newest VERSIONS timestamps, less those past the TTL and beyond MIN_VERSIONS.
 *
 * Applying the rule to any run of consecutive files changes no answer, provided that an evicted
 * version can never move back up. A marker for "all up to T" cannot cause that, since it takes the
 * evicted versions along. A delete of one version could, so its writer adds a marker that covers
 * everything older than the versions then visible (see mutate.c). */
#ifndef STORE_READ_VISIBILITY_H
#define STORE_READ_VISIBILITY_H

#include "entry.h"
#include "store/schema.h"

enum visibility_mode {
    KEEP_PUTS,             /* for reads, and for rewriting down to the oldest file */
    KEEP_PUTS_AND_MARKERS, /* for rewriting files that have older ones to hide entries in */
    KEEP_ALL,              /* for raw reads */
};

enum visibility_verdict { ENTRY_KEPT, ENTRY_DROPPED, ENTRY_DROPPED_WITH_COLUMN };

struct marker {
    int64_t timestamp;
    uint64_t written;
};

/* A zeroed one is ready for visibility_reset. */
struct visibility {
    enum visibility_mode mode;
    uint32_t versions, min_versions;
    int64_t expired_before;

    /* The row's family markers that no other makes redundant: ever older, and written later. */
    struct marker *family_markers;
    size_t family_marker_count, family_marker_capacity;

    /* The current column. */
    bool in_column;
    struct buf qualifier;
    uint64_t column_serial; /* changes with every column */
    uint64_t hidden_before; /* puts from here on are hidden unless written since */
    struct marker version_marker;
    int64_t last_timestamp;
    uint32_t versions_left;
};

/* With `now_ms` 0, nothing expires. */
void visibility_reset(struct visibility *rule, const struct store_family *family,
                      enum visibility_mode mode, int64_t now_ms);
void visibility_release(struct visibility *rule);

static inline void visibility_start_row(struct visibility *rule)
{
    rule->family_marker_count = 0;
    rule->in_column = false;
}

/* Takes a row's entries in order, and of equal ones the latest written first. */
enum visibility_verdict visibility_judge(struct visibility *rule, const struct entry *entry,
                                         uint64_t written);

#endif
