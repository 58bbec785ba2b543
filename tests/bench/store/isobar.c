/* Isobar, through typed batches and through cells of text. */
#include "base/arena.h"
#include "base/decimal.h"
#include "engine.h"
#include "store/store.h"

#define TABLE "bench"
#define FAMILY "measurements"

struct db {
    enum content content;
    struct store *store;
    struct store_view *view;
    struct store_batch_scan *scan;
};

static _Thread_local struct error err;

static int must(int rc)
{
    if (rc < 0)
        die("isobar", err.message);
    return rc;
}

static void stop_reading(struct db *db)
{
    store_batch_close(db->scan);
    store_view_close(db->view);
}

static void start_reading(void *handle)
{
    struct db *db = handle;
    struct store_batch_read read = { TABLE, FAMILY, variables, VARIABLE_COUNT, SCALE };
    stop_reading(db);
    must(store_view_open(db->store, &db->view, &err));
    must(store_batch_open(db->view, &read, &db->scan, &err));
}

/* The loaded table is READONLY, so the benchmark works on a clone, which shares its files. */
static void *open_db(const char *folder, enum content content)
{
    struct db *db = xcalloc(1, sizeof *db);
    char *path = xasprintf("%s/store", folder);
    db->content = content;
    db->store = store_open(path, NULL);
    free(path);
    must(store_view_open(db->store, &db->view, &err));
    if (store_find_table(db->view, TABLE))
        return db;
    if (content == WEATHER) {
        must(store_snapshot_create(db->store, "observations", TABLE, &err));
        must(store_snapshot_clone(db->store, TABLE, TABLE, &err));
    } else {
        struct store_table table = { .name = TABLE, &(struct store_family){ .name = FAMILY }, 1 };
        must(store_create_table(db->store, &table, NULL, 0, &err));
    }
    return db;
}

static void close_db(void *handle)
{
    struct db *db = handle;
    stop_reading(db);
    store_close(db->store);
    free(db);
}

static size_t weather_cells(struct slice row, struct store_cell *cells, struct arena *arena)
{
    size_t count = 0;
    for (uint32_t mask = load_u32(row.data); mask; mask &= mask - 1, count++) {
        struct decimal value = { (int32_t)load_u32(row.data + 4 + 4 * count), SCALE };
        char *text = arena_alloc(arena, DECIMAL_TEXT_BYTES);
        cells[count] =
            (struct store_cell){ SLICE(FAMILY), variables[__builtin_ctz(mask)],
                                 slice_of(text, decimal_print(value, text)), STORE_NOW, STORE_PUT };
    }
    return count;
}

static void write_pairs(void *handle, const struct pair *pairs, size_t count)
{
    struct db *db = handle;
    struct arena arena = { 0 };
    struct store_mutation *mutations = ARENA_ARRAY(&arena, struct store_mutation, count);
    for (size_t i = 0; i < count; i++) {
        size_t most = db->content == WEATHER ? VARIABLE_COUNT : 1;
        struct store_cell *cells = ARENA_ARRAY(&arena, struct store_cell, most);
        *cells =
            (struct store_cell){ SLICE(FAMILY), SLICE(""), pairs[i].value, STORE_NOW, STORE_PUT };
        mutations[i] =
            (struct store_mutation){ pairs[i].key, cells,
                                     most > 1 ? weather_cells(pairs[i].value, cells, &arena) : 1 };
    }
    must(store_mutate(db->store, TABLE, mutations, count, &err));
    arena_release(&arena);
}

static void flush(void *handle, bool merge)
{
    struct db *db = handle;
    must(merge ? store_compact(db->store, TABLE, true, &err) : store_flush(db->store, &err));
}

static void read_range(struct db *db, struct store_range range, struct totals *totals)
{
    struct store_batch batch;
    store_batch_seek(db->scan, range);
    while (must(store_batch_next(db->scan, &batch, &err))) {
        totals->rows += batch.row_count;
        for (size_t v = 0; v < VARIABLE_COUNT; v++) {
            const struct store_values *column = &batch.columns[v];
            uint64_t sum = 0;
            for (size_t i = 0; i < column->count; i++)
                sum += (uint64_t)column->digits[i];
            totals->sums[v] += sum;
        }
    }
}

static void add_cells(const struct db *db, const struct store_row *row, struct totals *totals)
{
    if (db->content == OPAQUE) {
        totals_add(totals, OPAQUE, row->cells->value);
        return;
    }
    totals->rows++;
    for (size_t i = 0, v = 0; i < row->count; i++) {
        struct decimal value;
        int64_t digits;
        while (!slice_equal(variables[v], row->cells[i].qualifier))
            v++;
        if (decimal_parse(row->cells[i].value, &value) && decimal_rescale(value, SCALE, &digits))
            totals->sums[v] += (uint64_t)digits;
    }
}

static const struct store_column family = { { FAMILY, sizeof FAMILY - 1 }, .whole_family = true };
static const struct store_read whole_family = { .columns = &family, .column_count = 1 };

static void get_cells(void *handle, struct slice key, struct totals *totals)
{
    struct db *db = handle;
    struct store_row row;
    if (must(store_get(db->view, TABLE, key, &whole_family, &row, &err)))
        add_cells(db, &row, totals);
}

static void scan_cells(void *handle, struct slice prefix, struct totals *totals)
{
    struct db *db = handle;
    struct store_scan *scan = NULL;
    struct store_row row;
    must(store_scan_open(db->view, TABLE, (struct store_range){ .prefix = prefix }, &whole_family,
                         &scan, &err));
    while (must(store_scan_next(scan, &row, &err)))
        add_cells(db, &row, totals);
    store_scan_close(scan);
}

static void get(void *handle, struct slice key, struct totals *totals)
{
    struct db *db = handle;
    if (db->content == OPAQUE)
        get_cells(db, key, totals);
    else
        read_range(db, (struct store_range){ .start = key, .stop = key }, totals);
}

static void scan(void *handle, struct slice prefix, struct totals *totals)
{
    read_range(handle, (struct store_range){ .prefix = prefix }, totals);
}

static void export_batch(const struct store_batch *batch, void (*visit)(void *, struct pair),
                         void *context)
{
    size_t taken[VARIABLE_COUNT] = { 0 };
    for (size_t row = 0; row < batch->row_count; row++) {
        char key[128], value[MAX_ROW_BYTES];
        uint32_t mask = 0, size = 4;
        for (size_t v = 0; v < VARIABLE_COUNT; v++) {
            if (store_is_present(&batch->columns[v], row)) {
                store_u32(value + size, (uint32_t)batch->columns[v].digits[taken[v]++]);
                mask |= 1U << v;
                size += 4;
            }
        }
        store_u32(value, mask);
        visit(context,
              (struct pair){ store_key_text(&batch->keys, row, key), slice_of(value, size) });
    }
}

void isobar_export(const char *folder, void (*visit)(void *, struct pair), void *context)
{
    struct db *db = open_db(folder, WEATHER);
    struct store_batch batch;
    start_reading(db);
    store_batch_seek(db->scan, (struct store_range){ 0 });
    while (must(store_batch_next(db->scan, &batch, &err)))
        export_batch(&batch, visit, context);
    close_db(db);
}

const struct engine isobar_engine = {
    "isobar", open_db, close_db, write_pairs, flush, start_reading, get, scan,
};
const struct engine isobar_cells_engine = {
    "isobar", open_db, close_db, write_pairs, flush, start_reading, get_cells, scan_cells,
};
