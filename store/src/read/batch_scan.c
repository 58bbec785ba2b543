/* Typed scans. A stretch of a packed block is unpacked column by column. Any other row, such as
 * one in the memstore, goes through the visibility rule and is parsed from its text. */
#include <stdlib.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "read/bounds.h"
#include "view.h"

enum { NOT_CHOSEN = -1, SPARE_DIGITS = 4 };

struct column_room {
    struct rowset present;
    int64_t digits[STORE_BATCH_ROWS + SPARE_DIGITS];
};

struct store_batch_scan {
    struct arena arena;
    struct merge merge;
    struct bounds bounds;
    bool must_seek;
    int scale;
    int **file_columns; /* for each file, once read: the column of each of its names */

    /* Leaving a stretch waits for the next call, which after a point read never comes. */
    bool in_stretch;
    struct key_position stretch_end;

    struct store_values *columns;
    struct column_room *rooms;
    size_t column_count;
    struct arena key_text;
    uint64_t key_digits[STORE_BATCH_ROWS];
    struct slice keys[STORE_BATCH_ROWS];
};

int store_batch_open(struct store_view *view, const struct store_batch_read *read,
                     struct store_batch_scan **out, struct error *err)
{
    struct table *table;
    TRY(table_require(view->manifest, read->table, TABLE_READ, &table, err));
    int family = table_require_family(table, slice_from(read->family), err);
    TRY(family);
    if (read->scale < 0 || read->scale > DECIMAL_MAX_SCALE)
        return error_set(err, ERR_USAGE, "a scale must be from 0 to %d", DECIMAL_MAX_SCALE);

    struct store_batch_scan *scan = *out = xcalloc(1, sizeof *scan);
    struct merge_input input = view_input(view, table, (size_t)family);
    merge_reset(&scan->merge, &input);
    scan->scale = read->scale;
    scan->file_columns = arena_calloc(&scan->arena, view->manifest->file_count, sizeof(int *));
    scan->column_count = read->qualifier_count;
    scan->columns = ARENA_ARRAY(&scan->arena, struct store_values, scan->column_count);
    scan->rooms = xmalloc((scan->column_count + 1) * sizeof *scan->rooms);
    for (size_t i = 0; i < scan->column_count; i++)
        scan->columns[i] = (struct store_values){
            .qualifier = arena_copy(&scan->arena, read->qualifiers[i]),
            .kind = STORE_DECIMALS,
            .present = scan->rooms[i].present.words,
            .digits = scan->rooms[i].digits,
            .scale = read->scale,
        };
    return 0;
}

void store_batch_close(struct store_batch_scan *scan)
{
    if (!scan)
        return;
    merge_release(&scan->merge);
    bounds_release(&scan->bounds);
    arena_release(&scan->arena);
    arena_release(&scan->key_text);
    free(scan->rooms);
    free(scan);
}

void store_batch_seek(struct store_batch_scan *scan, struct store_range range)
{
    bounds_set(&scan->bounds, range, false);
    scan->must_seek = true;
}

static int find_column(const struct store_batch_scan *scan, struct slice qualifier)
{
    for (size_t i = 0; i < scan->column_count; i++)
        if (slice_equal(scan->columns[i].qualifier, qualifier))
            return (int)i;
    return NOT_CHOSEN;
}

static const int *columns_of_file(struct store_batch_scan *scan, const struct file_cursor *cursor)
{
    int **columns = &scan->file_columns[cursor->file_ordinal];
    if (UNLIKELY(!*columns)) {
        const struct vocabulary *words = &cursor->file->words;
        *columns = ARENA_ARRAY(&scan->arena, int, words->name_count + 1);
        for (size_t i = 0; i < words->name_count; i++)
            (*columns)[i] = find_column(scan, words->names[i]);
    }
    return *columns;
}

/* The first row from `first` on that has no cell, as only one that replaces can. */
static size_t end_of_filled_rows(const struct packed_block *block, size_t first)
{
    if (!block->replacing)
        return block->keys.count;
    struct rowset filled = rowset_first(0), present;
    const char *body = block->bodies;
    for (size_t i = 0; i < block->column_count; i++) {
        struct packed_column column = packed_column_open(block, i, body);
        body = column.end;
        packed_presence(block, &column, &present);
        rowset_join(&filled, &present);
    }
    while (first < block->keys.count && rowset_has(&filled, first))
        first++;
    return first;
}

/* Unpacks the chosen columns. Returns false if one of them needs looking at as text. */
static bool unpack_columns(struct store_batch_scan *scan, const struct file_cursor *cursor,
                           size_t first, size_t count)
{
    const struct packed_block *block = &cursor->packed;
    const int *chosen = columns_of_file(scan, cursor);
    const char *body = block->bodies;
    const struct rowset before = rowset_first(first), wanted = rowset_first(count);
    for (size_t i = 0; i < block->column_count; i++) {
        struct packed_column column = packed_column_open(block, i, body);
        int place = chosen[column.name];
        body = column.end;
        if (place == NOT_CHOSEN)
            continue;
        struct column_room *room = &scan->rooms[place];
        struct rowset present;
        packed_presence(block, &column, &present);
        room->present = rowset_window(&present, first, &wanted);
        size_t values = scan->columns[place].count = rowset_count(&room->present);
        if (values && (column.is_key_part ||
                       !numbers_read(column.values, rowset_count_common(&present, &before), values,
                                     scan->scale, room->digits)))
            return false;
    }
    return true;
}

/* The same for one row, which needs no set of rows built. */
static bool unpack_row(struct store_batch_scan *scan, const struct file_cursor *cursor, size_t row)
{
    const struct packed_block *block = &cursor->packed;
    const int *chosen = columns_of_file(scan, cursor);
    const char *body = block->bodies;
    const struct rowset before = rowset_first(row);
    for (size_t i = 0; i < block->column_count; i++) {
        struct packed_column column = packed_column_open(block, i, body);
        int place = chosen[column.name];
        size_t index;
        body = column.end;
        if (place == NOT_CHOSEN || !packed_find_cell(block, &column, row, &before, &index))
            continue;
        struct column_room *room = &scan->rooms[place];
        scan->columns[place].count = room->present.words[0] = 1;
        if (column.is_key_part ||
            !numbers_read_one(column.values, index, scan->scale, room->digits))
            return false;
    }
    return true;
}

static void clear_batch(struct store_batch_scan *scan, struct store_batch *out)
{
    for (size_t i = 0; i < scan->column_count; i++) {
        scan->columns[i].count = 0;
        scan->rooms[i].present = rowset_first(0);
    }
    *out = (struct store_batch){ .columns = scan->columns, .column_count = scan->column_count };
}

static void give_keys(struct store_batch_scan *scan, const struct keys *keys, size_t first,
                      struct store_batch *out)
{
    if (keys->pattern) {
        out->keys.prefix = keys->prefix;
        out->keys.pattern = pattern_text(keys->pattern);
        out->keys.digits = scan->key_digits;
        return;
    }
    char room[KEYS_ROOM_BYTES];
    arena_reset(&scan->key_text);
    for (size_t i = 0; i < out->row_count; i++) {
        struct key_position at = { .row = first + i };
        scan->keys[i] = arena_copy(&scan->key_text, keys_text(keys, &at, room));
    }
    out->keys.text = scan->keys;
}

/* Returns false if the stretch has to be read row by row after all. */
static bool read_stretch(struct store_batch_scan *scan, const struct stretch *stretch,
                         struct store_batch *out)
{
    const struct file_cursor *cursor = stretch->cursor;
    const struct packed_block *block = &cursor->packed;
    size_t first = cursor->position.row, end = end_of_filled_rows(block, first);
    scan->stretch_end = cursor->position;
    struct slice limit = stretch->limit;
    if (scan->merge.exact) { /* counting one row is quicker than finding the limit */
        limit = SLICE("");
        end = MIN(end, first + 1);
    }
    size_t count = keys_take(&block->keys, &scan->stretch_end, limit, end, scan->key_digits);
    if (count == 0 || !(count == 1 ? unpack_row(scan, cursor, first)
                                   : unpack_columns(scan, cursor, first, count))) {
        clear_batch(scan, out);
        return false;
    }
    out->row_count = count;
    give_keys(scan, &block->keys, first, out);
    scan->in_stretch = true;
    return true;
}

static int parse_cell(struct store_batch_scan *scan, const struct entry *put, size_t row,
                      struct error *err)
{
    int place = find_column(scan, put->qualifier);
    if (place == NOT_CHOSEN)
        return 0;
    struct column_room *room = &scan->rooms[place];
    struct decimal value;
    if (!decimal_parse(put->value, &value) ||
        !decimal_rescale(value, scan->scale, &room->digits[scan->columns[place].count++]))
        return error_set(err, ERR_INPUT,
                         "column %.*s of row %.*s is not a number, or too large a one: '%.*s'",
                         SLICE_ARGS(put->qualifier), SLICE_ARGS(put->row),
                         SLICE_ARGS(slice_of(put->value.data, MIN(put->value.size, 40))));
    rowset_flip(&room->present, row);
    return 0;
}

/* Adds the current row to the batch if it has any cell, and moves on. */
static int read_row(struct store_batch_scan *scan, struct store_batch *out, struct error *err)
{
    struct merge *merge = &scan->merge;
    const struct entry *put;
    bool has_cells = false;
    int rc;
    TRY(merge_start_row(merge, err));
    for (; (rc = merge_next_entry(merge, &put, err)) > 0; has_cells = true) {
        merge_end_column(merge);
        TRY(parse_cell(scan, put, out->row_count, err));
    }
    TRY(rc);
    if (has_cells) {
        if (out->row_count == 0)
            arena_reset(&scan->key_text);
        scan->keys[out->row_count++] = arena_copy(&scan->key_text, merge->row);
        out->keys.text = scan->keys;
    }
    return merge_next_row(merge, err);
}

static int resume(struct store_batch_scan *scan, struct error *err)
{
    bool must_seek = scan->must_seek, in_stretch = scan->in_stretch;
    scan->must_seek = scan->in_stretch = false;
    if (must_seek)
        return merge_seek(&scan->merge, buf_slice(&scan->bounds.low), buf_slice(&scan->bounds.high),
                          err);
    return in_stretch ? merge_leave_stretch(&scan->merge, &scan->stretch_end, err) : 0;
}

int store_batch_next(struct store_batch_scan *scan, struct store_batch *out, struct error *err)
{
    TRY(resume(scan, err));
    if (!scan->merge.has_row)
        return 0;
    clear_batch(scan, out);
    while (scan->merge.has_row && out->row_count < STORE_BATCH_ROWS) {
        struct stretch stretch;
        int found = merge_find_stretch(&scan->merge, &stretch, err);
        TRY(found);
        if (found && (out->row_count || read_stretch(scan, &stretch, out)))
            break;
        TRY(read_row(scan, out, err));
    }
    return out->row_count > 0;
}
