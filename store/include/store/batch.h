/* Typed batches: many rows of one family, column by column. They are the same data as cells,
 * without the cost of text, and the way in and out of packed blocks. */
#ifndef STORE_BATCH_H
#define STORE_BATCH_H

#include "store/read.h"

enum {
    STORE_BATCH_ROWS = 256,       /* the most in a batch that is read; any number may be written */
    STORE_MAX_PATTERN_BYTES = 32, /* with 1 to 15 digits */
};

/* Row keys in strictly ascending order, in one of two forms.
 *
 * Patterned: each key is `prefix`, then `pattern` with every '0' replaced by a digit. The digits
 * are the nibbles of one number, the last digit lowest:
 *     "83936", "#0000-00-00#0000", 0x196101311200   is   83936#1961-01-31#1200
 * Plain: `digits` is NULL, and `text` has the keys. */
struct store_keys {
    struct slice prefix, pattern;
    const uint64_t *digits;
    const struct slice *text;
};

/* The key of one row, in either form. It is written to `room` if it has to be built, which takes
 * prefix.size + pattern.size bytes. */
struct slice store_key_text(const struct store_keys *keys, size_t row, char *room);

/* Whether `key` ends in something of the form `pattern`, and if so its digits. */
bool store_key_match(struct slice key, struct slice pattern, uint64_t *digits);

enum store_values_kind {
    STORE_DECIMALS, /* the cell is what decimal_print makes of digits[i] and `scale` */
    STORE_KEY_PART, /* the cell is `key_size` bytes of the row's key, from `key_offset` */
    STORE_TEXT,     /* the cell is text[i] */
};

/* One column of a batch. `digits` and `text` hold the values of the present rows only. */
struct store_values {
    struct slice qualifier;
    enum store_values_kind kind;
    const uint64_t *present; /* bit (row % 64) of word (row / 64); in a write, NULL means all */
    size_t count;            /* of present rows. Set by reads, and ignored by writes */
    const int64_t *digits;
    int scale;
    uint32_t key_offset, key_size;
    const struct slice *text;
};

struct store_batch {
    size_t row_count;
    struct store_keys keys;
    const struct store_values *columns; /* in any order */
    size_t column_count;
};

static inline bool store_is_present(const struct store_values *column, size_t row)
{
    return !column->present || (column->present[row / 64] >> (row % 64) & 1);
}

struct store_batch_read {
    const char *table, *family;
    const struct slice *qualifiers; /* distinct; none gives keys alone */
    size_t qualifier_count;
    int scale; /* of the digits returned; further decimals are rounded half away from zero */
};

struct store_batch_scan;

/* Prepares to read the newest values of some columns as numbers. Copies its arguments. The scan
 * starts out empty: seek first. */
int store_batch_open(struct store_view *view, const struct store_batch_read *read,
                     struct store_batch_scan **out, struct error *err);

/* Moves to a range, which it copies. Seeking again is far cheaper than opening another scan. */
void store_batch_seek(struct store_batch_scan *scan, struct store_range range);

/* Returns 1 and from 1 to STORE_BATCH_ROWS rows, or 0 at the end of the range. It gives each row
 * that has any cell in the family, chosen or not. Columns are STORE_DECIMALS in the order asked
 * for, each with `present`, whose bits past the last row are 0. A chosen cell that is no number,
 * or too large for the scale, is ERR_INPUT. Keys mostly come in the form they were written in,
 * but any batch may be plain. `out` borrows from the scan until the next call. */
int store_batch_next(struct store_batch_scan *scan, struct store_batch *out, struct error *err);
void store_batch_close(struct store_batch_scan *scan); /* accepts NULL */

#endif
