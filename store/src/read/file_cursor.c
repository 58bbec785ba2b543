#include "read/file_cursor.h"

#include <stdlib.h>

#include "base/memory.h"

struct open_column {
    struct packed_column column;
    struct rowset present;
};

static int open_block(struct file_cursor *self, size_t number, struct error *err)
{
    if (self->block_number != number) {
        self->block_number = SIZE_MAX;
        self->columns_are_open = false;
        TRY(hfile_read_block(self->file, number, &self->block, err));
        self->is_packed = block_is_packed(self->block);
        if (self->is_packed)
            packed_open(&self->packed, self->block.data, &self->file->words);
        else if (!general_open(&self->decoder, self->block, &self->entries))
            return hfile_block_damaged(self->file, number, err);
        self->block_number = number;
    }
    return 0;
}

/* Reads the open general block's next entry. It has one. */
static int read_ahead(struct file_cursor *self, struct error *err)
{
    self->ahead_offset = self->entries.size - self->unread.rest.size;
    entry_read(&self->unread, &self->ahead);
    self->has_ahead = true;
    return self->unread.overrun ? hfile_block_damaged(self->file, self->block_number, err) : 0;
}

static int read_from(struct file_cursor *self, size_t offset, struct error *err)
{
    self->unread = reader_of(slice_skip(self->entries, offset));
    self->ahead = (struct entry){ 0 };
    return read_ahead(self, err);
}

/* Reads one entry on, and leaves none ahead where the file ends or a packed block follows. */
static int step(struct file_cursor *self, struct error *err)
{
    if (self->unread.rest.size)
        return read_ahead(self, err);
    self->has_ahead = false;
    if (self->block_number + 1 == self->file->block_count)
        return 0;
    TRY(open_block(self, self->block_number + 1, err));
    return self->is_packed ? 0 : read_from(self, 0, err);
}

static void enter_general_row(struct file_cursor *self)
{
    buf_set(&self->row_copy, self->ahead.row);
    self->cursor.has_row = true;
    self->cursor.row = buf_slice(&self->row_copy);
    self->row_block = self->block_number;
    self->row_offset = self->ahead_offset;
}

static void enter_packed_row(struct file_cursor *self)
{
    self->cursor.has_row = true;
    self->cursor.row = keys_text(&self->packed.keys, &self->position, self->key_room);
    self->row_block = SIZE_MAX;
}

static bool is_in_packed_row(const struct file_cursor *self)
{
    return self->row_block == SIZE_MAX;
}

/* To the first row at or after `row` in a block, whose last row the index says is such a one. */
static int enter_block(struct file_cursor *self, size_t number, struct slice row, struct error *err)
{
    self->cursor.has_row = false;
    if (number == self->file->block_count)
        return 0;
    TRY(open_block(self, number, err));
    if (self->is_packed) {
        keys_seek(&self->packed.keys, row, &self->position);
        if (self->position.row == self->packed.keys.count)
            return hfile_block_damaged(self->file, number, err);
        enter_packed_row(self);
        return 0;
    }
    TRY(read_from(self, 0, err));
    while (slice_compare(self->ahead.row, row) < 0)
        TRY(read_ahead(self, err));
    enter_general_row(self);
    return 0;
}

static int seek(struct cursor *cursor, struct slice row, bool exact, struct error *err)
{
    struct file_cursor *self = (struct file_cursor *)cursor;
    size_t number;
    cursor->has_row = false;
    int found = hfile_find_block(self->file, row, exact, &number, err);
    return found > 0 ? enter_block(self, number, row, err) : found;
}

int file_cursor_move(struct file_cursor *cursor, const struct key_position *to, struct error *err)
{
    cursor->position = *to;
    if (to->row == cursor->packed.keys.count)
        return enter_block(cursor, cursor->block_number + 1, SLICE(""), err);
    enter_packed_row(cursor);
    return 0;
}

static bool ahead_is_in_row(const struct file_cursor *self)
{
    return self->has_ahead && slice_equal(self->ahead.row, self->cursor.row);
}

static int next_row(struct cursor *cursor, struct error *err)
{
    struct file_cursor *self = (struct file_cursor *)cursor;
    if (is_in_packed_row(self)) {
        keys_step(&self->packed.keys, &self->position);
        return file_cursor_move(self, &self->position, err);
    }
    while (ahead_is_in_row(self))
        TRY(step(self, err));
    if (self->is_packed)
        return enter_block(self, self->block_number, SLICE(""), err);
    cursor->has_row = false;
    if (self->has_ahead)
        enter_general_row(self);
    return 0;
}

static void open_columns(struct file_cursor *self)
{
    const struct packed_block *block = &self->packed;
    const char *body = block->bodies;
    ARRAY_RESERVE(self->columns, self->column_capacity, block->column_count);
    for (size_t i = 0; i < block->column_count; i++) {
        struct open_column *open = &self->columns[i];
        open->column = packed_column_open(block, i, body);
        packed_presence(block, &open->column, &open->present);
        body = open->column.end;
    }
    self->columns_are_open = true;
}

static void next_packed_entry(struct file_cursor *self)
{
    struct entry *entry = &self->cursor.entry;
    size_t row = self->position.row;
    while (self->next_column < self->packed.column_count) {
        const struct open_column *open = &self->columns[self->next_column++];
        if (!rowset_has(&open->present, row))
            continue;
        if (entry->type != STORE_PUT)
            entry->timestamp = packed_timestamp(&self->packed, row);
        entry->type = STORE_PUT;
        entry->qualifier = self->file->words.names[open->column.name];
        entry->value =
            packed_cell_text(&open->column, &open->present, row, entry->row, self->value_room);
        return;
    }
    self->cursor.has_entry = false;
}

static void show_ahead(struct file_cursor *self)
{
    self->cursor.has_entry = ahead_is_in_row(self);
    self->cursor.entry = self->ahead;
}

static int first_entry(struct cursor *cursor, struct error *err)
{
    struct file_cursor *self = (struct file_cursor *)cursor;
    if (is_in_packed_row(self)) {
        if (!self->columns_are_open)
            open_columns(self);
        self->next_column = 0;
        cursor->has_entry = true;
        cursor->entry = entry_replacing(cursor->row);
        if (!self->packed.replacing)
            next_packed_entry(self);
        return 0;
    }
    if (!self->has_ahead || self->block_number != self->row_block ||
        self->ahead_offset != self->row_offset) {
        TRY(open_block(self, self->row_block, err));
        TRY(read_from(self, self->row_offset, err));
    }
    show_ahead(self);
    return 0;
}

static int next_entry(struct cursor *cursor, struct error *err)
{
    struct file_cursor *self = (struct file_cursor *)cursor;
    if (is_in_packed_row(self)) {
        next_packed_entry(self);
        return 0;
    }
    TRY(step(self, err));
    show_ahead(self);
    return 0;
}

/* Returns 1, and stands at its start, if the block starts within the row and before the column. */
static int starts_before_column(struct file_cursor *self, size_t number, struct slice qualifier,
                                struct error *err)
{
    TRY(open_block(self, number, err));
    if (self->is_packed)
        return 0;
    TRY(read_from(self, 0, err));
    return ahead_is_in_row(self) && entry_precedes_column(&self->ahead, qualifier);
}

/* From the start of a block in a wide row, gallops to the last that starts before the column. */
static int skip_blocks(struct file_cursor *self, struct slice qualifier, struct error *err)
{
    size_t best = self->block_number;
    bool growing = true;
    for (size_t stride = 1; stride > 0; stride = growing ? stride * 2 : stride / 2) {
        int before = best + stride < self->file->block_count
                         ? starts_before_column(self, best + stride, qualifier, err)
                         : 0;
        TRY(before);
        best += before ? stride : 0;
        growing &= before;
    }
    TRY(starts_before_column(self, best, qualifier, err));
    show_ahead(self);
    return 0;
}

static int skip_to_column(struct cursor *cursor, struct slice qualifier, struct error *err)
{
    struct file_cursor *self = (struct file_cursor *)cursor;
    for (size_t start = self->block_number;
         cursor->has_entry && entry_precedes_column(&cursor->entry, qualifier);) {
        if (self->block_number == start + 2) {
            TRY(skip_blocks(self, qualifier, err));
            start = self->block_number;
        }
        TRY(next_entry(cursor, err));
    }
    return 0;
}

/* Leaves `out` empty if the open block has no row before `end`. */
static int find_in_block_before(struct file_cursor *self, struct slice end, struct buf *out,
                                struct error *err)
{
    if (self->is_packed) {
        const struct keys *keys = &self->packed.keys;
        struct key_position after, at;
        uint64_t digits[STORE_BATCH_ROWS];
        keys_seek(keys, end, &after);
        if (after.row == 0)
            return 0;
        keys_seek(keys, SLICE(""), &at);
        keys_take(keys, &at, SLICE(""), after.row - 1, digits);
        buf_set(out, keys_text(keys, &at, self->key_room));
        return 0;
    }
    struct slice last = { 0 };
    TRY(read_from(self, 0, err));
    while (slice_compare(self->ahead.row, end) < 0) {
        last = self->ahead.row;
        TRY(read_ahead(self, err));
    }
    buf_set(out, last);
    return 0;
}

static int row_before(struct cursor *cursor, struct slice end, struct buf *out, struct error *err)
{
    struct file_cursor *self = (struct file_cursor *)cursor;
    size_t number = self->file->block_count;
    out->size = 0;
    if (end.size)
        TRY(hfile_find_block(self->file, end, false, &number, err));
    if (number < self->file->block_count) {
        TRY(open_block(self, number, err));
        TRY(find_in_block_before(self, end, out, err));
    }
    return out->size || number == 0 ? 0 : hfile_last_row(self->file, number - 1, out, err);
}

bool file_cursor_block_has(const struct file_cursor *cursor, struct slice row)
{
    const struct keys *keys = &cursor->packed.keys;
    struct key_position at;
    char room[KEYS_ROOM_BYTES];
    keys_seek(keys, row, &at);
    return at.row < keys->count && slice_equal(keys_text(keys, &at, room), row);
}

struct file_cursor *file_cursor_new(void)
{
    static const struct cursor_ops ops = {
        seek, next_row, first_entry, next_entry, skip_to_column, row_before,
    };
    struct file_cursor *cursor = xcalloc(1, sizeof *cursor);
    cursor->cursor.ops = &ops;
    return cursor;
}

void file_cursor_free(struct file_cursor *cursor)
{
    general_decoder_release(&cursor->decoder);
    buf_release(&cursor->row_copy);
    free(cursor->columns);
    free(cursor);
}

int file_cursor_bind(struct file_cursor *cursor, struct hfile *file, struct error *err)
{
    if (cursor->file != file)
        cursor->block_number = SIZE_MAX;
    cursor->file = file;
    return hfile_load(file, err);
}
