#include "hfile/packed.h"

#include "base/memory.h"

/* A column further than this from every bitmap gets its own, which later ones may share. */
enum { MAX_FLIPS = 14 };

struct bitmaps {
    struct rowset sets[PACKED_IMPLIED_BITMAPS + PACKED_MAX_COLUMNS];
    size_t count;
};

static inline struct rowset difference(const struct rowset *a, const struct rowset *b)
{
    struct rowset set;
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        set.words[i] = a->words[i] ^ b->words[i];
    return set;
}

static uint8_t choose_bitmap(struct bitmaps *bitmaps, const struct rowset *present,
                             size_t bitmap_bytes)
{
    size_t best = bitmaps->count, fewest = MIN(bitmap_bytes, MAX_FLIPS) + 1;
    for (size_t i = 0; i < bitmaps->count; i++) {
        struct rowset flipped = difference(&bitmaps->sets[i], present);
        size_t flips = rowset_count(&flipped);
        best = flips < fewest ? i : best;
        fewest = MIN(flips, fewest);
    }
    if (best == bitmaps->count)
        bitmaps->sets[bitmaps->count++] = *present;
    return (uint8_t)best;
}

static void write_keys(struct buf *out, const struct packed_rows *rows,
                       const struct vocabulary *words)
{
    if (rows->keys.digits)
        keys_write_patterned(out, rows->keys.prefix, &words->patterns[rows->pattern_number - 1],
                             rows->pattern_number, rows->keys.digits, rows->count);
    else
        keys_write_plain(out, rows->keys.text, rows->count);
}

/* Appends the column's body, and fills in its header at `header`. */
static void write_column(struct buf *out, size_t header, const struct packed_values *column,
                         const struct bitmaps *bitmaps, uint8_t bitmap, struct numbers_hint *hint)
{
    size_t start = out->size;
    struct rowset flipped = difference(&bitmaps->sets[bitmap], &column->present);
    size_t flips = rowset_list(&flipped, (uint8_t *)buf_reserve(out, MAX_FLIPS));
    out->size += flips;
    if (column->digits) {
        numbers_write(out, column->digits, rowset_count(&column->present), column->scale, hint);
    } else {
        write_u8(out, column->key_offset);
        write_u8(out, column->key_size);
    }
    char *at = out->data + header;
    store_u16(at, (uint16_t)(column->name | (column->digits ? 0 : PACKED_KEY_PART_FLAG)));
    store_u16(at + 2, (uint16_t)(out->size - start));
    store_u8(at + 4, bitmap);
    store_u8(at + 5, (uint8_t)flips);
}

void packed_write(struct buf *out, const struct packed_rows *rows,
                  struct vocabulary_builder *vocabulary)
{
    struct bitmaps bitmaps;
    uint8_t chosen[PACKED_MAX_COLUMNS];
    size_t bitmap_bytes = bits_bytes(rows->count, 1);
    bitmaps.sets[0] = rowset_first(0);
    bitmaps.sets[1] = rowset_first(rows->count);
    bitmaps.count = PACKED_IMPLIED_BITMAPS;
    for (size_t i = 0; i < rows->column_count; i++)
        chosen[i] = choose_bitmap(&bitmaps, &rows->columns[i].present, bitmap_bytes);

    size_t start = out->size, headers = start + PACKED_HEADER_BYTES;
    size_t header_bytes = PACKED_HEADER_BYTES + rows->column_count * PACKED_COLUMN_BYTES;
    buf_reserve(out, header_bytes);
    out->size += header_bytes;
    for (size_t i = PACKED_IMPLIED_BITMAPS; i < bitmaps.count; i++)
        buf_append(out, bitmaps.sets[i].words, bitmap_bytes);
    size_t keys = out->size;
    write_keys(out, rows, &vocabulary->words);
    size_t timestamps = out->size;
    numbers_write(out, rows->timestamps, rows->timestamp_count, 0, &(struct numbers_hint){ 0 });

    char *at = out->data + start;
    store_u8(at, rows->replacing ? BLOCK_PACKED_REPLACING : BLOCK_PACKED);
    store_u8(at + 1, (uint8_t)(rows->count - 1));
    store_u8(at + 2, (uint8_t)rows->column_count);
    store_u8(at + 3, (uint8_t)(bitmaps.count - PACKED_IMPLIED_BITMAPS));
    store_u16(at + 4, (uint16_t)(timestamps - keys));
    store_u16(at + 6, (uint16_t)(out->size - timestamps));
    for (size_t i = 0; i < rows->column_count; i++)
        write_column(out, headers + i * PACKED_COLUMN_BYTES, &rows->columns[i], &bitmaps, chosen[i],
                     &vocabulary->hints[rows->columns[i].name]);
}

static size_t keys_offset(const char *bytes)
{
    return PACKED_HEADER_BYTES + load_u8(bytes + 2) * PACKED_COLUMN_BYTES +
           load_u8(bytes + 3) * bits_bytes(load_u8(bytes + 1) + 1U, 1);
}

void packed_open(struct packed_block *block, const char *bytes, const struct vocabulary *words)
{
    size_t row_count = load_u8(bytes + 1) + 1U;
    const char *keys = bytes + keys_offset(bytes);
    block->replacing = load_u8(bytes) == BLOCK_PACKED_REPLACING;
    block->column_count = load_u8(bytes + 2);
    block->bitmap_bytes = bits_bytes(row_count, 1);
    block->implied[0] = rowset_first(0);
    block->implied[1] = rowset_first(row_count);
    block->headers = bytes + PACKED_HEADER_BYTES;
    block->bitmaps = block->headers + block->column_count * PACKED_COLUMN_BYTES;
    block->timestamps = keys + load_u16(bytes + 4);
    block->bodies = block->timestamps + load_u16(bytes + 6);
    keys_open(&block->keys, keys, row_count, words->patterns);
}

static bool column_is_valid(const struct packed_block *block, const struct packed_column *column)
{
    for (size_t i = 0, least = 0; i < column->flip_count; i++) {
        size_t row = load_u8(column->flips + i);
        if (row < least || row >= block->keys.count)
            return false;
        least = row + 1;
    }
    struct slice values = slice_of(column->values, (size_t)(column->end - column->values));
    struct rowset present;
    packed_presence(block, column, &present);
    return column->is_key_part ? values.size == 2
                               : numbers_are_valid(values, rowset_count(&present));
}

bool packed_is_valid(struct slice bytes, const struct vocabulary *words)
{
    if (bytes.size < PACKED_HEADER_BYTES || load_u8(bytes.data) > BLOCK_PACKED_REPLACING)
        return false;
    size_t row_count = load_u8(bytes.data + 1) + 1U;
    size_t bitmap_count = PACKED_IMPLIED_BITMAPS + load_u8(bytes.data + 3);
    struct reader in = reader_of(bytes);
    read_bytes(&in, keys_offset(bytes.data));
    struct slice keys = { .size = load_u16(bytes.data + 4) };
    struct slice timestamps = { .size = load_u16(bytes.data + 6) };
    keys.data = read_bytes(&in, keys.size);
    timestamps.data = read_bytes(&in, timestamps.size);
    if (in.overrun || !keys_are_valid(keys, row_count, words->patterns, words->pattern_count) ||
        !numbers_are_valid(timestamps, row_count))
        return false;

    struct packed_block block;
    packed_open(&block, bytes.data, words);
    for (size_t i = 0; i < block.column_count; i++) {
        struct packed_column column = packed_column_open(&block, i, in.rest.data);
        if (!read_bytes(&in, (size_t)(column.end - column.flips)) || column.values > column.end ||
            column.name >= words->name_count || column.bitmap >= bitmap_count ||
            !column_is_valid(&block, &column))
            return false;
    }
    return in.rest.size == 0 && block.column_count <= PACKED_MAX_COLUMNS;
}

bool packed_copy(struct buf *out, struct slice bytes, const struct vocabulary *from,
                 struct vocabulary_builder *to)
{
    char *copy = memcpy(buf_reserve(out, bytes.size), bytes.data, bytes.size);
    for (size_t i = 0; i < load_u8(copy + 2); i++) {
        char *header = copy + PACKED_HEADER_BYTES + i * PACKED_COLUMN_BYTES;
        unsigned old = load_u16(header);
        int name = vocabulary_add_name(to, from->names[old & ~PACKED_KEY_PART_FLAG]);
        if (name < 0)
            return false;
        store_u16(header, (uint16_t)((unsigned)name | (old & PACKED_KEY_PART_FLAG)));
    }
    char *pattern = copy + keys_offset(copy);
    if (load_u8(pattern)) {
        *pattern = (char)vocabulary_add_pattern(to, &from->patterns[load_u8(pattern) - 1]);
        if (!*pattern)
            return false;
    }
    out->size += bytes.size;
    return true;
}

int64_t packed_timestamp(const struct packed_block *block, size_t row)
{
    struct numbers timestamps = numbers_open(block->timestamps);
    return numbers_get(&timestamps, row).digits & INT64_MAX;
}

struct slice packed_cell_text(const struct packed_column *column, const struct rowset *present,
                              size_t row, struct slice key, char *room)
{
    if (column->is_key_part) {
        struct slice rest = slice_skip(key, MIN(load_u8(column->values), key.size));
        return slice_of(rest.data, MIN(load_u8(column->values + 1), rest.size));
    }
    struct numbers run = numbers_open(column->values);
    return slice_of(room, decimal_print(numbers_get(&run, bits_rank(present->words, row)), room));
}
