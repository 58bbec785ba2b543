#include "hfile/packer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "entry.h"

/* A set of offsets into a key. */
typedef unsigned __int128 offsets_t;

/* The ways in which all of a column's values so far could be stored. */
struct forms {
    bool decimal;
    int whole_digits, scale;
    offsets_t key_offsets;
    size_t key_size;
};

struct column {
    struct slice qualifier;
    struct forms forms;
    struct rowset present;
    size_t count;
    int64_t digits[STORE_BATCH_ROWS];
    uint8_t scales[STORE_BATCH_ROWS];
};

struct cell {
    struct slice qualifier;
    struct column *column; /* NULL if it is new */
    size_t place;          /* of the column, before any is added */
    struct forms forms;
    struct decimal value;
};

/* A row that has been looked at, but not yet taken. */
struct row {
    struct slice key, prefix;
    unsigned pattern_number;
    uint64_t digits;
    bool replacing;
    int64_t timestamp;
    struct cell cells[PACKED_MAX_COLUMNS];
    size_t cell_count, new_columns;
};

struct packer {
    struct vocabulary_builder *vocabulary;
    struct arena arena;
    struct packed_rows rows;
    struct slice keys[STORE_BATCH_ROWS];
    uint64_t digits[STORE_BATCH_ROWS];
    int64_t timestamps[STORE_BATCH_ROWS];
    struct column *columns[PACKED_MAX_COLUMNS]; /* by qualifier */
    size_t column_count;
    struct row offered;
};

struct packer *packer_new(struct vocabulary_builder *vocabulary)
{
    struct packer *packer = xcalloc(1, sizeof *packer);
    packer->vocabulary = vocabulary;
    return packer;
}

void packer_free(struct packer *packer)
{
    if (packer)
        arena_release(&packer->arena);
    free(packer);
}

size_t packer_row_count(const struct packer *packer)
{
    return packer->rows.count;
}

static bool parse_exactly(struct slice text, struct decimal *out)
{
    char printed[DECIMAL_TEXT_BYTES];
    return text.size < sizeof printed && decimal_parse(text, out) &&
           slice_equal(text, slice_of(printed, decimal_print(*out, printed)));
}

static offsets_t offsets_that_match(offsets_t offsets, struct slice key, struct slice value)
{
    offsets_t matching = 0;
    for (size_t at = 0; offsets && at + value.size <= key.size; at++, offsets >>= 1)
        if ((offsets & 1) && slice_starts_with(slice_skip(key, at), value))
            matching |= (offsets_t)1 << at;
    return matching;
}

/* Narrows the cell's forms to those that suit `value` too, and says whether any is left. */
static bool narrow_forms(struct cell *cell, struct slice key, struct slice value)
{
    struct forms *forms = &cell->forms;
    forms->key_offsets =
        value.size == forms->key_size ? offsets_that_match(forms->key_offsets, key, value) : 0;
    cell->value = (struct decimal){ 0 };
    if (forms->decimal && (forms->decimal = parse_exactly(value, &cell->value))) {
        int scale = cell->value.scale;
        int whole_digits = (int)value.size - (scale ? scale + 1 : 0) - (cell->value.digits < 0);
        forms->scale = MAX(forms->scale, scale);
        forms->whole_digits = MAX(forms->whole_digits, whole_digits);
        forms->decimal = forms->whole_digits + forms->scale <= DECIMAL_MAX_SCALE;
    }
    return forms->decimal || forms->key_offsets;
}

/* `place` is where the search for the cell's column resumes, since both are sorted. */
static bool examine_put(const struct packer *packer, const struct entry *put, size_t *place,
                        struct row *row)
{
    if (row->cell_count == PACKED_MAX_COLUMNS || put->qualifier.size > VOCABULARY_MAX_NAME_BYTES)
        return false;
    if (row->cell_count && (put->timestamp != row->timestamp ||
                            slice_equal(put->qualifier, row->cells[row->cell_count - 1].qualifier)))
        return false;
    row->timestamp = put->timestamp;

    int order = 1;
    while (*place < packer->column_count &&
           (order = slice_compare(packer->columns[*place]->qualifier, put->qualifier)) < 0)
        ++*place;
    struct cell *cell = &row->cells[row->cell_count++];
    cell->qualifier = put->qualifier;
    cell->place = *place;
    cell->column = order == 0 ? packer->columns[(*place)++] : NULL;
    cell->forms = cell->column ? cell->column->forms
                               : (struct forms){ .decimal = true,
                                                 .key_offsets = ~(offsets_t)0,
                                                 .key_size = put->value.size };
    row->new_columns += !cell->column;
    return narrow_forms(cell, put->row, put->value);
}

static bool examine_row(const struct packer *packer, struct slice entries, struct row *row)
{
    struct reader in = reader_of(entries);
    struct entry entry = { 0 };
    row->replacing = false;
    row->timestamp = packer->rows.count ? packer->timestamps[packer->rows.count - 1] : 0;
    row->cell_count = row->new_columns = 0;
    for (size_t place = 0; in.rest.size;) {
        entry_read(&in, &entry);
        if (entry_is_replacing(&entry))
            row->replacing = true;
        else if (entry.type != STORE_PUT || !examine_put(packer, &entry, &place, row))
            return false;
    }
    row->key = entry.row;
    size_t column_count = packer->column_count + row->new_columns;
    return row->key.size <= KEYS_MAX_BYTES && column_count <= PACKED_MAX_COLUMNS &&
           packer->vocabulary->words.name_count + column_count <= VOCABULARY_MAX_NAMES;
}

static void choose_pattern(const struct vocabulary *words, struct row *row)
{
    row->pattern_number = 0;
    row->prefix = slice_of(row->key.data, 0);
    for (unsigned i = 0; i < words->pattern_count && !row->pattern_number; i++) {
        if (store_key_match(row->key, pattern_text(&words->patterns[i]), &row->digits)) {
            row->pattern_number = i + 1;
            row->prefix.size = row->key.size - words->patterns[i].size;
        }
    }
}

static void take_cells(struct packer *packer, const struct row *row)
{
    /* From the last, so that adding a column does not move the places still to come. */
    for (size_t i = row->cell_count; i-- > 0;) {
        const struct cell *cell = &row->cells[i];
        struct column *column = cell->column;
        if (!column) {
            column = arena_alloc(&packer->arena, sizeof *column);
            column->qualifier = arena_copy(&packer->arena, cell->qualifier);
            column->present = rowset_first(0);
            column->count = 0;
            memmove(packer->columns + cell->place + 1, packer->columns + cell->place,
                    (packer->column_count++ - cell->place) * sizeof *packer->columns);
            packer->columns[cell->place] = column;
        }
        column->forms = cell->forms;
        rowset_flip(&column->present, packer->rows.count);
        column->digits[column->count] = cell->value.digits;
        column->scales[column->count++] = (uint8_t)cell->value.scale;
    }
}

enum packer_verdict packer_add(struct packer *packer, struct slice entries)
{
    enum { MIN_PATTERNED_ROWS = 8 };
    struct row *row = &packer->offered;
    struct packed_rows *rows = &packer->rows;
    if (!examine_row(packer, entries, row))
        return PACKER_REFUSED;
    choose_pattern(&packer->vocabulary->words, row);
    if (rows->count && row->replacing != rows->replacing)
        return PACKER_NEEDS_NEW_BLOCK;
    if (rows->count && rows->pattern_number &&
        (row->pattern_number != rows->pattern_number ||
         !slice_equal(row->prefix, rows->keys.prefix))) {
        if (rows->count >= MIN_PATTERNED_ROWS)
            return PACKER_NEEDS_NEW_BLOCK;
        /* Keys that change shape this often take less room plain than in tiny blocks. */
        rows->pattern_number = 0;
    }

    packer->keys[rows->count] = arena_copy(&packer->arena, row->key);
    packer->digits[rows->count] = row->digits;
    packer->timestamps[rows->count] = row->timestamp;
    if (rows->count == 0) {
        rows->replacing = row->replacing;
        rows->pattern_number = row->pattern_number;
        rows->keys.prefix = slice_of(packer->keys[0].data, row->prefix.size);
    }
    take_cells(packer, row);
    rows->count++;
    return PACKER_TAKEN;
}

static struct packed_values finish_column(struct packer *packer, struct column *column)
{
    struct packed_values values = {
        .name = (unsigned)vocabulary_add_name(packer->vocabulary, column->qualifier),
        .present = column->present,
    };
    if (column->forms.key_offsets) {
        while (!(column->forms.key_offsets >> values.key_offset & 1))
            values.key_offset++;
        values.key_size = (uint8_t)column->forms.key_size;
        return values;
    }
    values.digits = column->digits;
    values.scale = column->forms.scale;
    for (size_t i = 0; i < column->count; i++)
        column->digits[i] *= decimal_powers[values.scale - column->scales[i]];
    return values;
}

struct slice packer_write(struct packer *packer, struct buf *out)
{
    struct packed_values columns[PACKED_MAX_COLUMNS];
    for (size_t i = 0; i < packer->column_count; i++)
        columns[i] = finish_column(packer, packer->columns[i]);
    struct packed_rows rows = packer->rows;
    rows.keys.digits = rows.pattern_number ? packer->digits : NULL;
    rows.keys.text = packer->keys;
    rows.timestamps = packer->timestamps;
    rows.timestamp_count = rows.count;
    rows.columns = columns;
    rows.column_count = packer->column_count;
    packed_write(out, &rows, packer->vocabulary);
    return packer->keys[rows.count - 1];
}

void packer_clear(struct packer *packer)
{
    packer->rows.count = packer->column_count = 0;
    arena_reset(&packer->arena);
}
