/* Runs a filter over the rows of one read. For each row, in the read's order:
 *
 *     evaluator_begin_row
 *     if evaluator_previews:  evaluator_preview for each cell, then evaluator_end_preview
 *     evaluator_cell for each cell
 *
 * The cells are those of the selected columns and times that their family's VERSIONS keeps. The
 * calls return a verdict, or a negative error. */
#ifndef STORE_FILTER_EVALUATOR_H
#define STORE_FILTER_EVALUATOR_H

#include "store/cell.h"
#include "store/filter.h"

/* Each rejects more than the one before. Cells already kept stay. */
enum filter_verdict { FILTER_KEEP, FILTER_NEXT_CELL, FILTER_NEXT_ROW, FILTER_STOP };

struct evaluator;

/* Checks and copies `filter`. */
int evaluator_open(const struct store_filter *filter, bool reversed, struct evaluator **out,
                   struct error *err);
void evaluator_close(struct evaluator *evaluator);

/* No row outside [low, high) can pass or affect one that does. An empty bound is open. */
void evaluator_bounds(struct evaluator *evaluator, struct slice *low, struct slice *high);

/* After `row` was rejected: narrows the same way to what is left of the read, if that jumps a gap
 * between ranges of keys, and returns whether it does. */
bool evaluator_jump(const struct evaluator *evaluator, struct slice row, struct slice *low,
                    struct slice *high);

/* Whether a cell's fate can depend on later cells of its row. */
bool evaluator_previews(const struct evaluator *evaluator);

int evaluator_begin_row(struct evaluator *evaluator, struct slice row, struct error *err);
/* Returns 0 or an error. */
int evaluator_preview(struct evaluator *evaluator, const struct store_cell *cell,
                      struct error *err);
int evaluator_end_preview(struct evaluator *evaluator);

/* May replace the value of a cell that it keeps. New bytes go in `arena`. */
int evaluator_cell(struct evaluator *evaluator, struct store_cell *cell, struct arena *arena,
                   struct error *err);

#endif
