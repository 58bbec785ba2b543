/* Changing rows. Writes that threads make at the same time share one sync of the log. */
#ifndef STORE_WRITE_H
#define STORE_WRITE_H

#include "store/cell.h"

/* Puts and deletes on one row, applied in order. STORE_DELETE_FAMILY with an empty family stands
 * for every family, and so deletes the row. */
struct store_mutation {
    struct slice row;
    const struct store_cell *cells;
    size_t count;
};

/* Applies the mutations in order, all or none. STORE_NOW is the same moment in all of them. */
int store_mutate(struct store *store, const char *table, const struct store_mutation *mutations,
                 size_t count, struct error *err);

/* Holds if the column's newest value is `value`. An empty one also matches an absent cell. */
struct store_condition {
    struct slice family, qualifier, value;
};

/* Atomically tests the mutation's row and changes it. Returns 1 if it did, or 0. */
int store_check_and_mutate(struct store *store, const char *table,
                           const struct store_condition *condition,
                           const struct store_mutation *mutation, struct error *err);

/* Adds to a counter of 8 big-endian bytes and gives its new value. An absent counter is 0, a cell
 * of another length is ERR_INPUT, and adding 0 writes nothing. */
int store_increment(struct store *store, const char *table, struct slice row, struct slice family,
                    struct slice qualifier, int64_t amount, int64_t *out, struct error *err);

struct buf;

/* Joins `suffix` to the column's newest value, and replaces the contents of `out` with that. */
int store_append(struct store *store, const char *table, struct slice row, struct slice family,
                 struct slice qualifier, struct slice suffix, struct buf *out, struct error *err);

#endif
