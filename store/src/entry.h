/* What the log, the memstore and the files hold: a put or a delete marker of one family.
 * STORE_DELETE_FAMILY_VERSION never occurs, since a write turns it into deletes of columns. */
#ifndef STORE_ENTRY_H
#define STORE_ENTRY_H

#include "base/bytes.h"
#include "store/cell.h"

struct entry {
    struct slice row, qualifier, value;
    int64_t timestamp;
    enum store_cell_type type;
};

/* The marker with which a row of a bulk load hides everything older. */
static inline struct entry entry_replacing(struct slice row)
{
    return (struct entry){ .row = row, .timestamp = INT64_MAX, .type = STORE_DELETE_FAMILY };
}

static inline bool entry_is_replacing(const struct entry *entry)
{
    return entry->type == STORE_DELETE_FAMILY && entry->timestamp == INT64_MAX;
}

/* The order within a row: family markers first, then by qualifier, then the newest first. */
static inline int entry_compare_in_row(const struct entry *a, const struct entry *b)
{
    int order = (b->type == STORE_DELETE_FAMILY) - (a->type == STORE_DELETE_FAMILY);
    if (!order)
        order = slice_compare(a->qualifier, b->qualifier);
    return order ? order : (a->timestamp < b->timestamp) - (a->timestamp > b->timestamp);
}

static inline bool entry_precedes_column(const struct entry *entry, struct slice qualifier)
{
    return entry->type == STORE_DELETE_FAMILY || slice_compare(entry->qualifier, qualifier) < 0;
}

/* Unless the entry starts a row, it leaves out its row, and a timestamp equal to `previous`. */
void entry_write(struct buf *out, const struct entry *entry, bool starts_row,
                 int64_t previous_timestamp);

/* Turns the previous entry into the next, which borrows from the input. Returns whether it starts
 * a row. Anything malformed sets `in->overrun`. */
bool entry_read(struct reader *in, struct entry *entry);

/* Checks the limits on a row key, and on a cell that a caller wants written. */
int entry_check_row(struct slice row, struct error *err);
int entry_check_cell(const struct store_cell *cell, struct error *err);

#endif
