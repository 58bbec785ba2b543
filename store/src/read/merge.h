/* One family of a table, read as a whole: its memstore and files merged, region after region, and
 * passed through the visibility rule. A row that it stops at may turn out to have no entries. */
#ifndef STORE_READ_MERGE_H
#define STORE_READ_MERGE_H

#include "memstore.h"
#include "read/file_cursor.h"
#include "read/visibility.h"
#include "table.h"

struct merge_input {
    const struct table *table;
    size_t family;
    struct memstore *memstore;
    uint64_t memstore_count;       /* of its entries that may be seen */
    const struct file_list *files; /* if not NULL, in place of each region's own */
    enum visibility_mode mode;
    int64_t now_ms;
};

/* A zeroed one is ready for merge_reset, which keeps its memory for reuse. */
struct merge {
    bool has_row;
    struct slice row; /* valid until it moves to another */

    struct merge_input input;
    struct visibility rule;
    struct slice high, limit; /* the end of the range, and of its part in this region */
    bool exact;
    size_t region;

    struct memstore_cursor memory;
    struct file_cursor **pool;
    struct cursor **open, **at_row; /* the latest written first */
    size_t capacity, open_count, at_row_count;
    struct cursor *shown; /* the one whose entry was returned last */
    struct buf scratch;
};

void merge_reset(struct merge *merge, const struct merge_input *input);
void merge_release(struct merge *merge);

/* Lets it outlive the files that it has read. Reset it next. */
void merge_forget_files(struct merge *merge);

/* Starts on the rows [low, high). It borrows `high`, which is open if empty. */
int merge_seek(struct merge *merge, struct slice low, struct slice high, struct error *err);
int merge_next_row(struct merge *merge, struct error *err);

/* Raises `best` to the last row in [low, high), if that is later. Seek afterwards. */
int merge_find_last_row(struct merge *merge, struct slice low, struct slice high, struct buf *best,
                        struct error *err);

/* Goes to the start of the row's entries, and may be called again. */
int merge_start_row(struct merge *merge, struct error *err);

/* Returns 1 and an entry that is valid until the next call, or 0 at the end of the row. */
int merge_next_entry(struct merge *merge, const struct entry **out, struct error *err);

/* Passes over the entries before a column that is later than the last entry's. */
int merge_skip_to_column(struct merge *merge, struct slice qualifier, struct error *err);

/* Says that no older version of the last entry's column is wanted. */
static inline void merge_end_column(struct merge *merge)
{
    merge->rule.versions_left = 0;
}

/* A stretch of rows from the current one, which lie in one packed block and need no judging: no
 * other source has a say in them, and nothing expires. */
struct stretch {
    struct file_cursor *cursor;
    struct slice limit; /* it ends here or with the block */
};

/* Returns 1 if the current row starts such a stretch, or 0. */
int merge_find_stretch(struct merge *merge, struct stretch *out, struct error *err);

/* Moves on to a later place in the stretch's block. */
int merge_leave_stretch(struct merge *merge, const struct key_position *to, struct error *err);

#endif
