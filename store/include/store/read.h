/* Reading cells. An unknown table or family is ERR_NOT_FOUND, and a disabled table ERR_REFUSED. */
#ifndef STORE_READ_H
#define STORE_READ_H

#include "store/cell.h"

struct store_filter; /* see filter.h */
struct store_scan;

/* Rows from `start` (included) to `stop` (excluded) that begin with `prefix`. An empty bound is
 * open, and equal bounds mean that one row. In a reversed scan `start` is the high end. */
struct store_range {
    struct slice start, stop, prefix;
};

/* The first key after all that begin with `prefix`, or empty if there is none. It is written to
 * `room`, which takes prefix.size bytes. */
struct slice store_prefix_end(struct slice prefix, char *room);

struct store_column {
    struct slice family, qualifier;
    bool whole_family;
};

/* Splits "f:q" at its first colon. "f" is a whole family, and "f:" has an empty qualifier. */
struct store_column store_column_parse(struct slice name);

/* Which cells of a row to read. All zeros, or NULL, is the newest version of every column. */
struct store_read {
    const struct store_column *columns; /* within a family the later mention wins, as in HBase */
    size_t column_count;
    uint32_t versions; /* 0 means 1 */
    bool has_time_range;
    int64_t min_time, max_time;        /* [min, max) */
    const struct store_filter *filter; /* may be NULL */
    bool raw;                          /* also markers, and hidden cells that are still stored */
    /* Of the qualifiers and values in one result; 0 means any. With `batch`, the cell that passes
     * it is the result's last. Without, a larger row is ERR_LIMIT. */
    size_t max_bytes;

    /* For scans only. */
    bool reversed;
    uint64_t limit; /* rows; 0 means all */
    size_t batch;   /* cells in one result; 0 means a whole row */
};

/* A `batch` and `max_bytes` for a reader that takes a row in parts, to keep its memory small. */
enum { STORE_PART_CELLS = 4096, STORE_PART_BYTES = 256 << 10 };

/* Cells in order of family, qualifier, and timestamp from the newest. Never empty. */
struct store_row {
    struct slice key;
    const struct store_cell *cells;
    size_t count;
    bool continued; /* `batch` cut the row, and this is not its first part */
};

/* Returns 1, or 0 if no cell matches. `out` borrows from the view until its next get. */
int store_get(struct store_view *view, const char *table, struct slice row,
              const struct store_read *read, struct store_row *out, struct error *err);

/* Copies its arguments. A view may have any number of scans. */
int store_scan_open(struct store_view *view, const char *table, struct store_range range,
                    const struct store_read *read, struct store_scan **out, struct error *err);

/* Returns 1, or 0 at the end. `out` borrows from the scan until the next call. */
int store_scan_next(struct store_scan *scan, struct store_row *out, struct error *err);
void store_scan_close(struct store_scan *scan); /* accepts NULL */

#endif
