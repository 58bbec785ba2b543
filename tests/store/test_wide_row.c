/* A row of a million columns is written, compacted and scanned in bounded memory. */
#include <malloc.h>

#include "support.h"

enum { COLUMNS = 1000000, BATCH = 1000, MEMSTORE_BYTES = 8 << 20, HEAP_LIMIT_BYTES = 24 << 20 };

static size_t peak_heap_bytes;

static void note_heap(void)
{
    struct mallinfo2 heap = mallinfo2();
    peak_heap_bytes = MAX(peak_heap_bytes, heap.uordblks + heap.hblkhd);
}

/* Flushes and compactions write as they go, which is a chance to look at the heap. */
static int watched_write(struct vfs_file *file, uint64_t offset, struct slice bytes,
                         struct error *err)
{
    note_heap();
    return vfs_system()->write(file, offset, bytes, err);
}

static struct slice column_name(size_t column, char room[8])
{
    for (int place = 7; place >= 0; place--, column /= 10)
        room[place] = (char)('0' + column % 10);
    return slice_of(room, 8);
}

static void write_columns(struct store *store)
{
    enum { STRIDE = 5, STEP = 10 * BATCH };
    static struct store_cell cells[STEP];
    static char names[STEP][8];
    for (size_t done = 0; done < COLUMNS; done += STEP) {
        /* In several passes over the row, so that the files interleave. */
        for (size_t i = 0; i < STEP; i++) {
            size_t turn = (done + i) * STRIDE;
            struct slice name = column_name(turn % COLUMNS + turn / COLUMNS, names[i]);
            cells[i] = (struct store_cell){ SLICE("f"), name, name, STORE_NOW, STORE_PUT };
        }
        OK(store_mutate(store, "t", &(struct store_mutation){ SLICE("wide"), cells, STEP }, 1,
                        ERR));
    }
}

static void scan_columns(struct store_view *view)
{
    struct store_scan *scan;
    struct store_row row;
    char room[8];
    size_t seen = 0, wrong = 0;
    OK(store_scan_open(view, "t", (struct store_range){ 0 }, &(struct store_read){ .batch = BATCH },
                       &scan, ERR));
    while (OK(store_scan_next(scan, &row, ERR))) {
        assert_int_equal(row.continued, seen > 0);
        for (size_t i = 0; i < row.count; i++)
            wrong += !slice_equal(row.cells[i].value, column_name(seen++, room));
        note_heap();
    }
    store_scan_close(scan);
    assert_int_equal(seen, COLUMNS);
    assert_int_equal(wrong, 0);
}

static void get_columns(struct store_view *view)
{
    uint64_t random = 1;
    for (size_t round = 0; round < 200; round++) {
        char room[8];
        size_t wanted = random_below(&random, COLUMNS + COLUMNS / 10);
        struct store_column column = { SLICE("f"), column_name(wanted, room), false };
        struct store_read read = { .columns = &column, .column_count = 1 };
        struct store_row row;
        assert_int_equal(OK(store_get(view, "t", SLICE("wide"), &read, &row, ERR)),
                         wanted < COLUMNS);
        assert_true(wanted >= COLUMNS || slice_equal(row.cells->value, column.qualifier));
    }
}

static void a_million_columns_take_little_memory(void **state)
{
    struct vfs fs = *vfs_system();
    char *folder = temporary_folder();
    struct store *store =
        store_open(folder, &(struct store_options){ &fs, .memstore_bytes = MEMSTORE_BYTES });
    struct store_view *view;
    (void)state;
    fs.write = watched_write;
    create_table(store, "t", 1);
    write_columns(store);
    OK(store_compact(store, "t", true, ERR));
    assert_int_equal(count_files(&fs, folder, ""), 1);
    OK(store_view_open(store, &view, ERR));
    scan_columns(view);
    get_columns(view);
    store_view_close(view);
    store_close(store);
    remove_folder(folder);
    print_message("peak heap: %zu KiB\n", peak_heap_bytes >> 10);
    assert_true(peak_heap_bytes < HEAP_LIMIT_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_million_columns_take_little_memory) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
