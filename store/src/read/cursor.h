/* A place in one source of entries: a file, or the memstore. It moves by rows, and decodes the
 * entries of a row only if asked. All calls return 0 or an error. */
#ifndef STORE_READ_CURSOR_H
#define STORE_READ_CURSOR_H

#include "entry.h"

struct cursor {
    const struct cursor_ops *ops;
    bool has_row;
    struct slice row; /* valid until it leaves the row */
    bool has_entry;
    struct entry entry; /* valid until it moves */
    uint64_t written;   /* greater for an entry written later; the same throughout a file */
};

struct cursor_ops {
    /* To the first row at or after `row`. If `exact`, it may find none unless there is that one. */
    int (*seek)(struct cursor *cursor, struct slice row, bool exact, struct error *err);
    int (*next_row)(struct cursor *cursor, struct error *err);

    /* These stay within the row. The last two need a current entry. */
    int (*first_entry)(struct cursor *cursor, struct error *err);
    int (*next_entry)(struct cursor *cursor, struct error *err);
    int (*skip_to_column)(struct cursor *cursor, struct slice qualifier, struct error *err);

    /* Puts the last row before `end` in `out`, or else empties it. An empty `end` is open.
     * The cursor loses its place. */
    int (*row_before)(struct cursor *cursor, struct slice end, struct buf *out, struct error *err);
};

#endif
