/* A cursor over an HFile. */
#ifndef STORE_READ_FILE_CURSOR_H
#define STORE_READ_FILE_CURSOR_H

#include "hfile/general.h"
#include "hfile/hfile.h"
#include "hfile/packed.h"
#include "read/cursor.h"

struct file_cursor {
    struct cursor cursor;
    struct hfile *file;
    size_t file_ordinal; /* in the manifest */
    size_t block_number; /* SIZE_MAX if none is open */
    struct slice block;
    bool is_packed;

    /* In a packed block. Its columns are opened when an entry is first asked for. */
    struct packed_block packed;
    struct key_position position;
    struct open_column *columns;
    size_t column_capacity, next_column;
    bool columns_are_open;
    char key_room[KEYS_ROOM_BYTES], value_room[DECIMAL_TEXT_BYTES];

    /* In a general block. `ahead` is the entry read last: the current one, or the next row's. */
    struct general_decoder decoder;
    struct slice entries;
    struct reader unread;
    struct entry ahead;
    bool has_ahead;
    size_t ahead_offset, row_block, row_offset;
    struct buf row_copy;
};

struct file_cursor *file_cursor_new(void);
void file_cursor_free(struct file_cursor *cursor);

/* Points it at a file, which must outlive it. Seek next. */
int file_cursor_bind(struct file_cursor *cursor, struct hfile *file, struct error *err);

/* Moves to a row of the open packed block, or from the block's end to the next block. */
int file_cursor_move(struct file_cursor *cursor, const struct key_position *to, struct error *err);

/* Whether the open packed block has this row. */
bool file_cursor_block_has(const struct file_cursor *cursor, struct slice row);

#endif
