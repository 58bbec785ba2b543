/* Finding tables, families and regions in a manifest, and editing them in a draft of one.
 * A draft borrows the names and keys given to it, and any edit may move its tables and regions. */
#ifndef STORE_TABLE_H
#define STORE_TABLE_H

#include "manifest.h"
#include "row.h"

/* Without a leading "default:". */
const char *table_plain_name(const char *name);

struct table *table_find(const struct manifest *manifest, const char *name);

enum table_use { TABLE_INSPECT, TABLE_READ, TABLE_WRITE };

/* Fails unless the table exists and its state allows `use`. */
int table_require(const struct manifest *manifest, const char *name, enum table_use use,
                  struct table **out, struct error *err);
int table_refuse_readonly(const struct table *table, struct error *err);

/* The family's index, or -1. */
int table_find_family(const struct table *table, struct slice name);
/* The family's index, or an error. */
int table_require_family(const struct table *table, struct slice name, struct error *err);

size_t table_find_region(const struct table *table, struct slice row);

/* Empty for the last region. */
static inline struct slice region_end(const struct table *table, size_t region)
{
    return region + 1 < table->region_count ? table->regions[region + 1].start : SLICE("");
}

/* An empty `end` is open. */
static inline bool row_is_before(struct slice row, struct slice end)
{
    return end.size == 0 || row_compare(row, end) < 0;
}

static inline struct slice earlier_end(struct slice a, struct slice b)
{
    return a.size && row_is_before(a, b) ? a : b;
}

static inline bool file_overlaps(const struct file_ref *ref, struct slice low, struct slice high)
{
    return row_compare(ref->last_row, low) >= 0 && row_is_before(ref->first_row, high);
}

/* Roughly the bytes of a mapped file that belong to the region. */
uint64_t region_share_bytes(const struct table *table, size_t region, const struct file_ref *ref);
uint64_t region_size_bytes(const struct table *table, size_t region);
size_t region_file_count(const struct table *table, size_t region);

/* For lists whose items begin with a name: where `name` is, or would go. */
size_t names_find(const void *items, size_t count, size_t item_size, const char *name, bool *found);
#define NAMES_FIND(items, count, name, found) names_find(items, count, sizeof *(items), name, found)

/* Replaces `removed` items at `at` with `added` ones for the caller to set, in a new array. */
void *list_splice(struct arena *arena, const void *items, size_t *count, size_t item_size,
                  size_t at, size_t removed, size_t added);
#define LIST_SPLICE(arena, items, count, at, removed, added) \
    ((items) = list_splice(arena, items, &(count), sizeof *(items), at, removed, added))

int table_check_name(const char *kind, struct slice name, struct error *err);

/* Gives the table a checked and sorted copy of the schema. Families that it had keep their data. */
int table_set_schema(struct manifest *draft, struct table *table, const struct store_table *schema,
                     struct error *err);

/* Adds a table as it is, after checking its name. */
int table_insert(struct manifest *draft, const struct table *table, struct error *err);

/* Fails unless it is disabled. */
int table_remove(struct manifest *draft, const struct table *table, struct error *err);

/* Adds an empty table with a region for each split key, and one more. */
int table_create(struct manifest *draft, const struct store_table *schema,
                 const struct slice *splits, size_t split_count, struct error *err);

/* Parts the table from whatever the log holds for it. */
void table_renew_ids(struct manifest *draft, struct table *table);
void table_clear(struct manifest *draft, struct table *table, bool keep_splits);

/* Makes `key` the start of a region, unless it is. Both halves refer to the same files. */
void table_split(struct manifest *draft, struct table *table, struct slice key);

/* Adds a file as the newest of each region that it overlaps. */
void table_add_file(struct manifest *draft, struct table *table, size_t family,
                    const struct file_ref *ref);

#endif
