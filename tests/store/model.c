#include "model.h"

#include <inttypes.h>

#include "base/decimal.h"

const char *const model_families[MODEL_FAMILIES] = { "f", "g" };
const char *const model_qualifiers[MODEL_COLUMNS] = { "", "a", "ab", "b" };

struct slice model_row(size_t row)
{
    static const struct slice odd_rows[MODEL_ROWS - MODEL_PATTERNED_ROWS] = {
        { "t", 1 },
        { "t\0", 2 },
        { "t\0\0", 3 },
        { "the same for more than a head 1", 31 },
        { "the same for more than a head 2", 31 },
        { "u\xff", 2 },
        { "\xff", 1 },
        { "\xff\xff", 2 },
    };
    static char keys[MODEL_PATTERNED_ROWS][16];
    if (row >= MODEL_PATTERNED_ROWS)
        return odd_rows[row - MODEL_PATTERNED_ROWS];
    unsigned place = row % MODEL_ROWS_PER_PREFIX;
    if (!keys[row][0])
        snprintf(keys[row], sizeof *keys, "s%u#%02u-%u", (unsigned)(row / MODEL_ROWS_PER_PREFIX),
                 7 + place / 3, place % 3 * 4);
    return slice_from(keys[row]);
}

void model_apply(struct model_column *column, const struct store_family *family,
                 enum store_cell_type type, int64_t timestamp, struct slice value)
{
    bool up_to = type == STORE_DELETE_COLUMN || type == STORE_DELETE_FAMILY;
    size_t kept = 0;
    for (size_t i = 0; i < column->count; i++)
        if (up_to ? column->versions[i].timestamp > timestamp
                  : column->versions[i].timestamp != timestamp)
            column->versions[kept++] = column->versions[i];
    column->count = kept;
    if (type != STORE_PUT)
        return;
    for (; kept > 0 && column->versions[kept - 1].timestamp < timestamp; kept--)
        column->versions[kept] = column->versions[kept - 1];
    column->versions[kept] = (struct version){ timestamp, (uint8_t)value.size, "" };
    memcpy(column->versions[kept].value, value.data, value.size);
    column->count = MIN(column->count + 1, family->versions);
}

void model_expire(struct model *model, int64_t now_ms)
{
    for (size_t row = 0; row < MODEL_ROWS; row++) {
        for (size_t i = 0; i < MODEL_FAMILIES * MODEL_COLUMNS; i++) {
            const struct store_family *family = &model->families[i / MODEL_COLUMNS];
            struct model_column *column =
                &model->columns[row][i / MODEL_COLUMNS][i % MODEL_COLUMNS];
            column->count = MIN(column->count, family->versions);
            while (family->ttl_s && column->count > family->min_versions &&
                   column->versions[column->count - 1].timestamp < now_ms - family->ttl_s * 1000L)
                column->count--;
        }
    }
}

static void describe(struct buf *out, struct slice row, const struct store_cell *cell)
{
    store_escape(out, row);
    buf_printf(out, " %.*s:%.*s@%" PRId64 "=", SLICE_ARGS(cell->family),
               SLICE_ARGS(cell->qualifier), cell->timestamp);
    store_escape(out, cell->value);
    buf_add_char(out, '\n');
}

static bool is_in_range(struct slice row, struct store_range range, bool reversed)
{
    int direction = reversed ? -1 : 1;
    if (!slice_starts_with(row, range.prefix))
        return false;
    if (range.start.size && slice_equal(range.start, range.stop))
        return slice_equal(row, range.start);
    return (!range.start.size || direction * slice_compare(row, range.start) >= 0) &&
           (!range.stop.size || direction * slice_compare(row, range.stop) < 0);
}

static bool is_chosen(const struct store_read *read, const struct store_cell *cell)
{
    bool chosen = read->column_count == 0, whole = false;
    for (size_t i = 0; i < read->column_count; i++) {
        const struct store_column *column = &read->columns[i];
        if (!slice_equal(column->family, cell->family))
            continue;
        chosen = column->whole_family || (chosen && !whole) ||
                 slice_equal(column->qualifier, cell->qualifier);
        whole = column->whole_family;
    }
    return chosen && (!read->has_time_range ||
                      (cell->timestamp >= read->min_time && cell->timestamp < read->max_time));
}

static void expect_row(const struct model *model, size_t row, const struct store_read *read,
                       struct buf *out)
{
    for (size_t f = 0; f < MODEL_FAMILIES; f++) {
        for (size_t q = 0; q < MODEL_COLUMNS; q++) {
            const struct model_column *column = &model->columns[row][f][q];
            for (size_t v = 0, shown = 0; v < column->count && shown < MAX(read->versions, 1);
                 v++) {
                struct store_cell cell = { slice_from(model_families[f]),
                                           slice_from(model_qualifiers[q]),
                                           version_value(&column->versions[v]),
                                           column->versions[v].timestamp, STORE_PUT };
                if (is_chosen(read, &cell) && ++shown)
                    describe(out, model_row(row), &cell);
            }
        }
    }
}

/* With `loudly`, a difference fails the test. */
static bool compare_texts(struct buf *wanted, struct buf *got, bool loudly)
{
    if (loudly)
        assert_string_equal(buf_text(wanted), buf_text(got));
    bool same = slice_equal(buf_slice(wanted), buf_slice(got));
    buf_release(wanted);
    buf_release(got);
    return same;
}

static bool scan_agrees(const struct model *model, struct store_view *view,
                        struct store_range range, const struct store_read *read, bool loudly)
{
    struct buf wanted = { 0 }, got = { 0 };
    for (size_t i = 0, rows = 0; i < MODEL_ROWS && (!read->limit || rows < read->limit); i++) {
        size_t row = read->reversed ? MODEL_ROWS - 1 - i : i, size = wanted.size;
        if (is_in_range(model_row(row), range, read->reversed))
            expect_row(model, row, read, &wanted);
        rows += wanted.size > size;
    }
    struct store_scan *scan;
    struct store_row row;
    OK(store_scan_open(view, model->table, range, read, &scan, ERR));
    while (OK(store_scan_next(scan, &row, ERR))) {
        assert_in_range(row.count, 1, read->batch ? read->batch : SIZE_MAX);
        for (size_t i = 0; i < row.count; i++)
            describe(&got, row.key, &row.cells[i]);
    }
    store_scan_close(scan);
    return compare_texts(&wanted, &got, loudly);
}

bool model_matches(const struct model *model, struct store_view *view)
{
    /* The tables are numbered, and the model's is the latest. */
    const struct store_table *tables;
    size_t count = store_list_tables(view, &tables);
    if (count == 0 || strcmp(tables[count - 1].name, model->table) != 0)
        return count == 0 && !*model->table;
    for (size_t f = 0; f < MODEL_FAMILIES; f++) {
        const struct store_family *a = &tables[count - 1].families[f], *b = &model->families[f];
        if (a->versions != b->versions || a->min_versions != b->min_versions ||
            a->ttl_s != b->ttl_s)
            return false;
    }
    return scan_agrees(model, view, (struct store_range){ 0 },
                       &(struct store_read){ .versions = UINT32_MAX }, false);
}

/* Nothing, a row, or the start of one. */
static struct slice random_bound(uint64_t *random, size_t empty_in_four)
{
    struct slice key = model_row(random_below(random, MODEL_ROWS));
    if (random_below(random, 2))
        key.size = 1 + random_below(random, key.size);
    return random_below(random, 4) < empty_in_four ? SLICE("") : key;
}

static void check_get(const struct model *model, struct store_view *view, size_t row,
                      const struct store_read *read)
{
    struct buf wanted = { 0 }, got = { 0 };
    struct store_row found = { 0 };
    expect_row(model, row, read, &wanted);
    OK(store_get(view, model->table, model_row(row), read, &found, ERR));
    for (size_t i = 0; i < found.count; i++)
        describe(&got, found.key, &found.cells[i]);
    compare_texts(&wanted, &got, true);
}

enum { TYPED_SCALE = 3, TYPED_COLUMNS = 2 };
static const size_t typed_columns[TYPED_COLUMNS] = { 3, 1 };

/* Returns false if a chosen cell is not a number. */
static bool expect_numbers(const struct model_column *columns, size_t row, struct buf *out)
{
    size_t cells = 0;
    for (size_t q = 0; q < MODEL_COLUMNS; q++)
        cells += columns[q].count;
    if (cells)
        store_escape(out, model_row(row));
    for (size_t i = 0; i < TYPED_COLUMNS; i++) {
        const struct model_column *column = &columns[typed_columns[i]];
        struct decimal value;
        int64_t digits;
        if (column->count == 0)
            continue;
        if (!decimal_parse(version_value(column->versions), &value) ||
            !decimal_rescale(value, TYPED_SCALE, &digits))
            return false;
        buf_printf(out, " %zu=%" PRId64 ";", i, digits);
    }
    return true;
}

static void describe_batch(const struct store_batch *batch, struct buf *out)
{
    size_t taken[TYPED_COLUMNS] = { 0 };
    char room[64];
    for (size_t row = 0; row < batch->row_count; row++) {
        store_escape(out, store_key_text(&batch->keys, row, room));
        for (size_t i = 0; i < TYPED_COLUMNS; i++)
            if (store_is_present(&batch->columns[i], row))
                buf_printf(out, " %zu=%" PRId64 ";", i, batch->columns[i].digits[taken[i]++]);
    }
    for (size_t i = 0; i < TYPED_COLUMNS; i++)
        assert_int_equal(taken[i], batch->columns[i].count);
}

static void check_typed_scan(const struct model *model, struct store_view *view, size_t family,
                             struct store_range range)
{
    struct buf wanted = { 0 }, got = { 0 };
    bool numeric = true;
    for (size_t row = 0; row < MODEL_ROWS; row++)
        if (is_in_range(model_row(row), range, false))
            numeric &= expect_numbers(model->columns[row][family], row, &wanted);

    struct slice names[TYPED_COLUMNS];
    for (size_t i = 0; i < TYPED_COLUMNS; i++)
        names[i] = slice_from(model_qualifiers[typed_columns[i]]);
    struct store_batch_read read = { model->table, model_families[family], names, TYPED_COLUMNS,
                                     TYPED_SCALE };
    struct store_batch_scan *scan;
    struct store_batch batch;
    int rc;
    OK(store_batch_open(view, &read, &scan, ERR));
    store_batch_seek(scan, range);
    while ((rc = store_batch_next(scan, &batch, ERR)) > 0)
        describe_batch(&batch, &got);
    store_batch_close(scan);
    assert_int_equal(rc, numeric ? 0 : ERR_INPUT);
    compare_texts(&wanted, &got, numeric);
}

void model_check_random_reads(const struct model *model, struct store_view *view, uint64_t *random)
{
    struct store_range range = { .start = random_bound(random, 2) };
    range.stop = random_bound(random, 2);
    range.prefix = random_bound(random, 3);
    struct store_column columns[3];
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        columns[i].family = slice_from(model_families[random_below(random, MODEL_FAMILIES)]);
        columns[i].qualifier = slice_from(model_qualifiers[random_below(random, MODEL_COLUMNS)]);
        columns[i].whole_family = random_below(random, 4) == 0;
    }
    const struct model_column *sample = model->columns[random_below(random, MODEL_ROWS)][0];
    struct store_read read = { .columns = columns, .min_time = sample->versions->timestamp };
    read.column_count = random_below(random, COUNT_OF(columns) + 1);
    read.versions = (uint32_t)random_below(random, 4);
    read.has_time_range = random_below(random, 4) == 0;
    read.max_time = read.min_time + (int64_t)random_below(random, 1500);
    read.reversed = random_below(random, 2);
    read.limit = random_below(random, 2) ? random_below(random, 6) : 0;
    read.batch = random_below(random, 4);

    scan_agrees(model, view, range, &read, true);
    check_get(model, view, random_below(random, MODEL_ROWS), &read);
    check_typed_scan(model, view, random_below(random, MODEL_FAMILIES), range);

    struct slice row = model_row(random_below(random, MODEL_ROWS));
    for (size_t family = 0; family < MODEL_FAMILIES; family++)
        check_typed_scan(model, view, family, (struct store_range){ .start = row, .stop = row });
}
