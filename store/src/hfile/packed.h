/* A packed block: up to 256 whole rows, column by column, read in place. Each row has one
 * timestamp and one put per column, whose value is a decimal or a part of the key.
 *
 *   layout u8 | rows - 1 u8 | columns u8 | bitmaps u8 | keys size u16 | timestamps size u16
 *   for each column, by qualifier:  name u16 | body size u16 | bitmap u8 | flips u8
 *   bitmaps | keys | timestamps | for each column:  flipped rows | numbers, or offset u8, size u8
 *
 * Columns tend to be present together, so each names a shared bitmap and the rows where it
 * differs. Bitmaps 0 (no row) and 1 (every row) are not stored. */
#ifndef STORE_HFILE_PACKED_H
#define STORE_HFILE_PACKED_H

#include "hfile/keys.h"
#include "hfile/vocabulary.h"

/* The first byte of every block. */
enum block_layout { BLOCK_GENERAL, BLOCK_GENERAL_ZSTD, BLOCK_PACKED, BLOCK_PACKED_REPLACING };

enum {
    PACKED_MAX_COLUMNS = 250,
    PACKED_HEADER_BYTES = 8,
    PACKED_COLUMN_BYTES = 6,
    PACKED_KEY_PART_FLAG = 0x8000, /* in a column's name */
    PACKED_IMPLIED_BITMAPS = 2,
};

/* One column of a block to be written. */
struct packed_values {
    unsigned name;
    struct rowset present; /* not empty */
    const int64_t *digits; /* NULL for a part of the key */
    int scale;
    uint8_t key_offset, key_size;
};

struct packed_rows {
    size_t count;
    struct store_keys keys;
    unsigned pattern_number;
    bool replacing; /* each row hides all that is older */
    const int64_t *timestamps;
    size_t timestamp_count; /* one for each row, or one for all */
    const struct packed_values *columns;
    size_t column_count;
};

void packed_write(struct buf *out, const struct packed_rows *rows,
                  struct vocabulary_builder *vocabulary);

struct packed_block {
    struct keys keys;
    bool replacing;
    size_t column_count, bitmap_bytes;
    struct rowset implied[PACKED_IMPLIED_BITMAPS];
    const char *headers, *bitmaps, *timestamps, *bodies;
};

struct packed_column {
    unsigned name;
    bool is_key_part;
    unsigned bitmap, flip_count;
    const char *flips, *values, *end;
};

static inline bool block_is_packed(struct slice block)
{
    return load_u8(block.data) >= BLOCK_PACKED;
}

/* Whether the block is well formed. The rest may be used only if so. */
bool packed_is_valid(struct slice bytes, const struct vocabulary *words);
void packed_open(struct packed_block *block, const char *bytes, const struct vocabulary *words);

/* Appends a block of another file, renumbering its words. Returns false if they do not fit. */
bool packed_copy(struct buf *out, struct slice bytes, const struct vocabulary *from,
                 struct vocabulary_builder *to);

/* Columns are opened in turn: `body` is the block's `bodies`, then each column's `end`. */
static inline struct packed_column packed_column_open(const struct packed_block *block,
                                                      size_t index, const char *body)
{
    const char *header = block->headers + index * PACKED_COLUMN_BYTES;
    return (struct packed_column){
        .name = load_u16(header) & ~PACKED_KEY_PART_FLAG,
        .is_key_part = load_u16(header) & PACKED_KEY_PART_FLAG,
        .bitmap = load_u8(header + 4),
        .flip_count = load_u8(header + 5),
        .flips = body,
        .values = body + load_u8(header + 5),
        .end = body + load_u16(header + 2),
    };
}

/* The column's rows, before its flips. Bits past the block's last row mean nothing. */
static inline const char *packed_bitmap(const struct packed_block *block,
                                        const struct packed_column *column)
{
    /* Without a branch, since the kind of bitmap changes from column to column. */
    const char *implied = (const char *)&block->implied[column->bitmap % PACKED_IMPLIED_BITMAPS];
    size_t stored = (column->bitmap - PACKED_IMPLIED_BITMAPS) * block->bitmap_bytes;
    return column->bitmap < PACKED_IMPLIED_BITMAPS ? implied : block->bitmaps + stored;
}

static inline void packed_presence(const struct packed_block *block,
                                   const struct packed_column *column, struct rowset *out)
{
    const char *bitmap = packed_bitmap(block, column);
#pragma GCC unroll 4
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        out->words[i] = block->implied[1].words[i] & load_u64(bitmap + 8 * i);
    for (size_t i = 0; i < column->flip_count; i++)
        rowset_flip(out, load_u8(column->flips + i));
}

/* Whether the column has a cell in `row`, and if so which of its values that is. `before` is the
 * set of all earlier rows. */
static inline bool packed_find_cell(const struct packed_block *block,
                                    const struct packed_column *column, size_t row,
                                    const struct rowset *before, size_t *index)
{
    const char *bitmap = packed_bitmap(block, column);
    size_t has = bits_get(bitmap, row, 1), earlier = 0;
    for (size_t i = 0, flipped;
         i < column->flip_count && (flipped = load_u8(column->flips + i)) <= row; i++) {
        if (flipped == row)
            has ^= 1;
        else
            earlier += 1 - 2 * bits_get(bitmap, flipped, 1);
    }
    if (!has)
        return false;
#pragma GCC unroll 4
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        earlier += (size_t)__builtin_popcountll(before->words[i] & load_u64(bitmap + 8 * i));
    *index = earlier;
    return true;
}

int64_t packed_timestamp(const struct packed_block *block, size_t row);

/* The text of a cell that is present, in `room` of DECIMAL_TEXT_BYTES or within `key`. */
struct slice packed_cell_text(const struct packed_column *column, const struct rowset *present,
                              size_t row, struct slice key, char *room);

#endif
