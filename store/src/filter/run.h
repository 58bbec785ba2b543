/* What a scan asks of a filter. A filter is immutable; a run is its state during one scan.
 *
 * For each row that has a selected, visible cell, the scan calls filter_run_row, then
 * filter_run_cell for those cells in order, then filter_run_end_row unless the row was refused by
 * filter_run_row. Cells have passed the family's VERSIONS and the time range, but not yet the
 * read's VERSIONS. Calls that return int give a verdict or a negative error. */
#ifndef STORE_FILTER_RUN_H
#define STORE_FILTER_RUN_H

#include "base/arena.h"
#include "store/read.h"

enum filter_verdict {
    FILTER_KEEP,
    FILTER_SKIP_CELL,
    FILTER_SKIP_COLUMN, /* this cell and the column's older versions */
    FILTER_SKIP_ROW,    /* this cell and the rest of the row; cells already kept stay */
    FILTER_END_SCAN,    /* this cell and all that follows; cells already kept stay */
};

/* Rows outside these cannot pass, so the scan seeks instead of asking. Empty means open. The
 * slices borrow from the filter. */
struct filter_bounds {
    struct slice low, high; /* both included, whatever the scan's direction */
    struct slice prefix;
};

struct filter_run;

struct filter_bounds filter_bounds(const struct store_filter *filter, bool reversed);

/* Whether filter_run_end_row must see all the kept cells of a row, and may remove some. */
bool filter_needs_whole_row(const struct store_filter *filter);

struct filter_run *filter_run_new(const struct store_filter *filter, bool reversed);
void filter_run_free(struct filter_run *run);

/* FILTER_KEEP, FILTER_SKIP_ROW or FILTER_END_SCAN. `row` stays valid until the row's end. */
int filter_run_row(struct filter_run *run, struct slice row, struct error *err);

/* `cell` is valid only during the call. */
int filter_run_cell(struct filter_run *run, const struct store_cell *cell, struct error *err);

/* Removes kept cells in place, lowering `count`; 0 drops the row. Unless the filter needs whole
 * rows, `cells` may be only the row's last part. Returns FILTER_KEEP, or FILTER_END_SCAN to make
 * this row the last. */
int filter_run_end_row(struct filter_run *run, struct store_cell *cells, size_t *count,
                       struct error *err);

/* Rewrites values after all tests, just before cells are returned. New bytes go in `arena`. */
void filter_run_transform(struct filter_run *run, struct store_cell *cells, size_t count,
                          struct arena *arena);

#endif
