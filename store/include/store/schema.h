/* Namespaces, tables, regions and snapshots. Whatever a view returns lives as long as the view.
 * An unknown name is ERR_NOT_FOUND, a taken one ERR_EXISTS, a malformed one ERR_USAGE, and a
 * table in the wrong state ERR_REFUSED. Messages are HBase's where it has one. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "store/cell.h"

struct store_family {
    const char *name;
    uint32_t versions;     /* the most that a column keeps; 0 means 1 */
    uint32_t min_versions; /* the newest this many outlive the TTL */
    uint32_t ttl_s;        /* 0 means forever */
};

struct store_table {
    const char *name;                    /* NAME or NAMESPACE:NAME; "default:" is dropped */
    const struct store_family *families; /* in any order; a view gives them sorted by name */
    size_t family_count;
    /* A READONLY table refuses mutations, truncation, restoring and unprivileged bulk loads. */
    bool readonly;
    /* Marks a READONLY table that its owner derives from something else, and is added to every
     * refusal. Such a table also refuses to be altered, disabled or dropped. May be NULL. */
    const char *readonly_hint;
    bool disabled; /* refuses reads and writes. Ignored by create and alter */
};

struct store_region {
    uint64_t id;
    struct slice start, end; /* [start, end); empty means open */
    size_t file_count;
    uint64_t size_bytes; /* its share of those files; unflushed writes do not count */
};

struct store_snapshot {
    const char *name, *table;
    int64_t created_ms;
    uint64_t size_bytes;
};

/* Each list is sorted by name or key. Namespaces include "default". */
size_t store_list_namespaces(struct store_view *view, const char *const **out);
size_t store_list_tables(struct store_view *view, const struct store_table **out);
size_t store_list_snapshots(struct store_view *view, const struct store_snapshot **out);
/* Returns the count, or an error. */
int store_list_regions(struct store_view *view, const char *name, const struct store_region **out,
                       struct error *err);

/* NULL if there is no such table. */
const struct store_table *store_find_table(struct store_view *view, const char *name);

/* The same, failing with "Unknown table t!". */
int store_require_table(struct store_view *view, const char *name, const struct store_table **out,
                        struct error *err);

int store_create_namespace(struct store *store, const char *name, struct error *err);
int store_drop_namespace(struct store *store, const char *name, struct error *err); /* if empty */

/* N split keys, in any order, give N + 1 regions. */
int store_create_table(struct store *store, const struct store_table *table,
                       const struct slice *splits, size_t split_count, struct error *err);

/* Gives the table of that name this schema. Families left out are dropped with their data.
 * Raising a family's limits brings back no version that the old ones had evicted. To change
 * a part of the schema, use store_edit_table in draft.h. */
int store_alter_table(struct store *store, const struct store_table *table, struct error *err);

/* Fails if the table is in that state already. */
int store_enable_table(struct store *store, const char *table, bool enabled, struct error *err);

/* The table must be disabled. */
int store_drop_table(struct store *store, const char *table, struct error *err);

/* Empties the table and leaves it enabled. */
int store_truncate_table(struct store *store, const char *table, bool keep_splits,
                         struct error *err);

/* Flushing, compacting and splitting happen by themselves, and never change an answer. These
 * calls do the work at once. A flush covers all tables, since they share a log. A major
 * compaction leaves one file per region and family, without deleted or expired cells. */
int store_flush(struct store *store, struct error *err);
int store_compact(struct store *store, const char *table, bool major, struct error *err);
/* Splits at `key`; with an empty key, splits each region that is large enough near its middle. */
int store_split(struct store *store, const char *table, struct slice key, struct error *err);

/* Snapshots and clones share files with their table, so none of these copies data. A clone is
 * writable, even of a derived table. Restoring needs the table disabled, or gone. */
int store_snapshot_create(struct store *store, const char *table, const char *snapshot,
                          struct error *err);
int store_snapshot_clone(struct store *store, const char *snapshot, const char *new_table,
                         struct error *err);
int store_snapshot_restore(struct store *store, const char *snapshot, struct error *err);
int store_snapshot_delete(struct store *store, const char *snapshot, struct error *err);

/* Takes the next bytes of a stream. */
typedef int store_sink(void *context, struct slice bytes, struct error *err);
/* Gives up to `size` bytes of a stream and returns their count, which is 0 only at its end. */
typedef int64_t store_source(void *context, void *out, size_t size, struct error *err);

/* Writes a snapshot, with its schema and all its files, as one self-contained stream. */
int store_snapshot_export(struct store_view *view, const char *snapshot, store_sink *sink,
                          void *context, struct error *err);

/* Verifies such a stream and adds it to any store, as `snapshot`, ready to clone or restore. */
int store_snapshot_import(struct store *store, const char *snapshot, store_source *source,
                          void *context, struct error *err);

#endif
