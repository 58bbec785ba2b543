/* Changing rows. Writes that threads make at the same time share one sync of the log. */
#ifndef STORE_WRITE_H
#define STORE_WRITE_H

#include "store/cell.h"

enum { STORE_MAX_UPDATE_BYTES = 64 << 20 };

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

enum store_update {
    /* Adds to a counter. Both it and the amount are 8 big-endian bytes, and any other length is
     * ERR_INPUT. An absent counter is 0, and adding 0 writes nothing. */
    STORE_ADD,
    STORE_APPEND, /* joins bytes to the newest value */
};

struct arena;

/* Updates each cell's column by the cell's value, in order, all or none. On success the cells have
 * the new timestamps and values, which live in `arena`. These may total STORE_MAX_UPDATE_BYTES. */
int store_update(struct store *store, const char *table, struct slice row, enum store_update how,
                 struct store_cell *cells, size_t count, struct arena *arena, struct error *err);

/* STORE_ADD for one counter, whose new value it gives. */
int store_increment(struct store *store, const char *table, struct slice row, struct slice family,
                    struct slice qualifier, int64_t amount, int64_t *out, struct error *err);

#endif
