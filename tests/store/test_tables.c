/* Schemas, limits, snapshots, bulk loads, and the files that they leave. */
#include "sim_fs.h"
#include "support.h"

static struct sim_fs *sim;
static struct vfs *fs;
static struct store *store;

static int64_t stopped_clock(void)
{
    return 5000;
}

static struct store *open_at(const char *folder, struct store_options options)
{
    options.fs = fs;
    options.now_ms = stopped_clock;
    return store_open(folder, &options);
}

static int set_up(void **state)
{
    (void)state;
    sim = sim_fs_new(1);
    fs = &sim->vfs;
    store = open_at("/s", (struct store_options){ 0 });
    create_table(store, "t", 2);
    OK(put(store, "t", "r", "f:q", "1"));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    store_close(store);
    sim_fs_free(sim);
    return 0;
}

static struct store_region region_of(const char *table, size_t index, size_t region_count)
{
    struct store_view *view;
    const struct store_region *regions;
    OK(store_view_open(store, &view, ERR));
    assert_int_equal(OK(store_list_regions(view, table, &regions, ERR)), region_count);
    struct store_region region = regions[index];
    store_view_close(view);
    return region;
}

static void bad_writes_change_nothing(void **state)
{
    char *big = xcalloc(1, STORE_MAX_CELL_BYTES + 1);
    struct store_cell cells[2] = { { SLICE("f"), SLICE(""), SLICE("new"), STORE_NOW, STORE_PUT } };
    struct store_mutation mutations[] = { { SLICE("r"), cells, 1 }, { SLICE("s"), cells + 1, 1 } };
    int64_t counter;
    (void)state;
    FAILS(put(store, "nope", "r", "f:q", "2"), ERR_NOT_FOUND, "Unknown table nope!");
    FAILS(put(store, "t", "r", "x:q", "2"), ERR_NOT_FOUND, "Valid column names: f:*, g:*");
    FAILS(put(store, "t", "", "f:q", "2"), ERR_USAGE, "must not be empty");
    FAILS(store_increment(store, "t", SLICE("r"), SLICE("f"), SLICE("q"), 1, &counter, ERR),
          ERR_INPUT, "1 bytes wide");
    cells[1] = cells[0];
    cells[1].value = slice_of(big, STORE_MAX_CELL_BYTES + 1);
    FAILS(store_mutate(store, "t", mutations, 2, ERR), ERR_LIMIT, "limit of 10 MiB");
    cells[1].value.size--;
    mutations[1].row = slice_of(big, STORE_MAX_ROW_BYTES + 1);
    FAILS(store_mutate(store, "t", mutations, 2, ERR), ERR_LIMIT, "limit of 32767");
    assert_table(store, "t", "r f:q=1 ");

    struct store_view *view;
    struct store_row row;
    mutations[1].row.size--;
    OK(store_mutate(store, "t", mutations, 2, ERR));
    OK(store_flush(store, ERR));
    OK(store_view_open(store, &view, ERR));
    assert_int_equal(store_get(view, "t", mutations[1].row, NULL, &row, ERR), 1);
    assert_true(slice_equal(row.cells->value, cells[1].value));
    store_view_close(view);
    free(big);
}

static void schemas_and_names_are_checked(void **state)
{
    struct store_family families[] = { { .name = "a:b" }, { .name = "f" } };
    struct store_table table = { .name = "ns:u", .families = families, .family_count = 2 };
    (void)state;
    FAILS(store_create_table(store, &table, NULL, 0, ERR), ERR_USAGE, "Illegal family name");
    families[0].name = "f";
    FAILS(store_create_table(store, &table, NULL, 0, ERR), ERR_USAGE, "given twice");
    table.family_count = 1;
    FAILS(store_create_table(store, &table, NULL, 0, ERR), ERR_NOT_FOUND, "Unknown namespace ns!");
    OK(store_create_namespace(store, "ns", ERR));
    OK(store_create_table(store, &table, (struct slice[]){ SLICE("m"), SLICE("c") }, 2, ERR));
    assert_int_equal(region_of("ns:u", 1, 3).file_count, 0);
    FAILS(store_drop_namespace(store, "ns", ERR), ERR_REFUSED, "has table ns:u");
    FAILS(store_drop_table(store, "ns:u", ERR), ERR_REFUSED, "Disable it first");
    table.name = "../x";
    FAILS(store_create_table(store, &table, NULL, 0, ERR), ERR_USAGE, "Illegal table name");
    table.name = "default:t";
    FAILS(store_create_table(store, &table, NULL, 0, ERR), ERR_EXISTS, "already exists: t!");
}

static void dropped_data_stays_gone(void **state)
{
    struct store_family families[] = { { .name = "g" }, { .name = "f" } };
    struct store_table table = { .name = "t", .families = families, .family_count = 1 };
    (void)state;
    OK(put(store, "t", "r", "g:q", "2"));
    OK(store_alter_table(store, &table, ERR));
    table.family_count = 2;
    OK(store_alter_table(store, &table, ERR));
    assert_table(store, "t", "r g:q=2 ");
    OK(store_flush(store, ERR));
    OK(put(store, "t", "s", "g:q", "3"));
    OK(store_truncate_table(store, "t", false, ERR));
    assert_table(store, "t", "");
    assert_int_equal(count_files(fs, "/s", ".hfile"), 0);
}

static void derived_tables_refuse_all_but_their_loader(void **state)
{
    struct store_table table = { "d",  &(struct store_family){ .name = "f" }, 1, true, "Reload.",
                                 false };
    struct store_values column = { .qualifier = SLICE("q"), STORE_KEY_PART, .key_size = 1 };
    struct store_batch batch = { 1, { .text = &SLICE("r") }, &column, 1 };
    (void)state;
    OK(store_create_table(store, &table, NULL, 0, ERR));
    FAILS(put(store, "d", "r", "f:q", "1"), ERR_REFUSED, "Table d is READONLY. Reload.");
    FAILS(bulk_load(store, "d", &batch, STORE_BULK_MERGE), ERR_REFUSED, "READONLY");
    FAILS(store_truncate_table(store, "d", false, ERR), ERR_REFUSED, "READONLY");
    FAILS(store_enable_table(store, "d", false, ERR), ERR_REFUSED, "READONLY");
    table.readonly = false;
    FAILS(store_alter_table(store, &table, ERR), ERR_REFUSED, "READONLY");
}

static void timestamps_increase_while_the_clock_stands(void **state)
{
    struct store *other = open_at("/s", (struct store_options){ 0 });
    (void)state;
    OK(put(other, "t", "r", "f:q", "2"));
    OK(store_flush(store, ERR));
    OK(put(store, "t", "r", "f:q", "3"));
    assert_table(other, "t", "r f:q=3 r f:q=2 ");
    store_close(other);
}

static void reading_writes_nothing(void **state)
{
    struct store *absent = open_at("/absent", (struct store_options){ 0 });
    struct store *reader = open_at("/s", (struct store_options){ .brief = true });
    struct store_view *view;
    (void)state;
    sim->read_only = true;
    assert_table(reader, "t", "r f:q=1 ");
    OK(store_view_open(absent, &view, ERR));
    assert_null(store_find_table(view, "t"));
    assert_int_equal(store_view_is_stale(view, ERR), 0);
    sim->read_only = false;
    create_table(absent, "t", 1);
    assert_int_equal(store_view_is_stale(view, ERR), 1);
    store_view_close(view);
    store_close(reader);
    store_close(absent);
}

static void a_brief_reader_keeps_the_files_it_has_not_mapped(void **state)
{
    struct store *reader = open_at("/s", (struct store_options){ .brief = true });
    struct store_view *view;
    struct store_row row;
    (void)state;
    OK(store_flush(store, ERR));
    OK(store_view_open(reader, &view, ERR));
    OK(store_truncate_table(store, "t", false, ERR));
    assert_int_equal(OK(store_get(view, "t", SLICE("r"), NULL, &row, ERR)), 1);
    store_view_close(view);
    store_close(reader);
    OK(store_truncate_table(store, "t", false, ERR));
    assert_int_equal(count_files(fs, "/s", ".hfile"), 0);
}

static int write_stream(void *context, struct slice bytes, struct error *err)
{
    (void)err;
    buf_add(context, bytes);
    return 0;
}

static int64_t read_stream(void *context, void *out, size_t size, struct error *err)
{
    struct slice *rest = context;
    (void)err;
    size = MIN(size, MIN(rest->size, 50));
    memcpy(out, rest->data, size);
    *rest = slice_skip(*rest, size);
    return (int64_t)size;
}

static void snapshots_restore_here_and_elsewhere(void **state)
{
    struct store *other = open_at("/other", (struct store_options){ 0 });
    struct store_view *view;
    struct buf stream = { 0 };
    (void)state;
    OK(store_snapshot_create(store, "t", "snap", ERR));
    OK(put(store, "t", "later", "f:q", "2"));
    FAILS(store_snapshot_restore(store, "snap", ERR), ERR_REFUSED, "Disable it first");
    OK(store_enable_table(store, "t", false, ERR));
    OK(store_snapshot_restore(store, "snap", ERR));
    OK(store_enable_table(store, "t", true, ERR));
    assert_table(store, "t", "r f:q=1 ");

    OK(store_view_open(store, &view, ERR));
    OK(store_snapshot_export(view, "snap", write_stream, &stream, ERR));
    store_view_close(view);
    for (size_t i = 0; i < stream.size; i++) {
        struct slice damaged = buf_slice(&stream);
        stream.data[i] ^= 0x10;
        assert_true(store_snapshot_import(other, "copy", read_stream, &damaged, ERR) < 0);
        stream.data[i] ^= 0x10;
    }
    assert_int_equal(count_files(fs, "/other", ""), 0);
    struct slice whole = buf_slice(&stream);
    OK(store_snapshot_import(other, "copy", read_stream, &whole, ERR));
    OK(store_snapshot_restore(other, "copy", ERR));
    OK(put(other, "t", "r", "f:q", "3"));
    assert_table(other, "t", "r f:q=3 r f:q=1 ");
    store_close(other);
    buf_release(&stream);
}

static void a_running_load_keeps_its_files_and_an_aborted_one_does_not(void **state)
{
    struct store_bulk *bulk;
    struct store_bulk_ticket ticket;
    struct buf receipts = { 0 };
    struct store_cell cell = { SLICE("f"), SLICE("q"), SLICE("v"), STORE_NOW, STORE_PUT };
    (void)state;
    OK(store_bulk_begin(store, &bulk, &ticket, ERR));
    struct store_bulk_writer *writer = store_bulk_writer_new(store, ticket);
    OK(store_bulk_add_cell(writer, "t", SLICE("b"), &cell, ERR));
    FAILS(store_bulk_add_cell(writer, "t", SLICE("a"), &cell, ERR), ERR_USAGE, "out of order");
    OK(store_bulk_writer_finish(writer, &receipts, ERR));
    store_bulk_writer_free(writer);
    OK(store_flush(store, ERR));
    assert_int_equal(count_files(fs, "/s", ".hfile"), 2);
    store_bulk_close(bulk);
    assert_int_equal(count_files(fs, "/s", ""), 1);
    assert_table(store, "t", "r f:q=1 ");
    buf_release(&receipts);
}

static void load_numbers(struct slice prefix, uint64_t first, size_t count)
{
    uint64_t *keys = xmalloc(count * sizeof *keys), random = first;
    int64_t *digits = xmalloc(count * sizeof *digits);
    for (size_t i = 0; i < count; i++) {
        char text[24];
        snprintf(text, sizeof text, "%zu", (size_t)first + i);
        keys[i] = strtoull(text, NULL, 16);
        digits[i] = (int64_t)random_below(&random, 256);
    }
    struct store_values column = { .qualifier = SLICE("n"), STORE_DECIMALS, .digits = digits };
    struct store_batch batch = { count, { prefix, SLICE("#0000-00"), keys, NULL }, &column, 1 };
    OK(bulk_load(store, "t", &batch, STORE_BULK_REPLACE));
    free(keys);
    free(digits);
}

static void small_loads_stay_packed_and_leave_the_large_file_alone(void **state)
{
    (void)state;
    OK(store_truncate_table(store, "t", false, ERR));
    load_numbers(SLICE("a"), 0, 200000);
    uint64_t large_bytes = region_of("t", 0, 1).size_bytes;
    for (size_t i = 0; i < 300; i++) {
        load_numbers(SLICE("a"), 200000 + 10 * i, 10);
        assert_in_range(region_of("t", 0, 1).file_count, 2, 5);
    }
    assert_in_range(region_of("t", 0, 1).size_bytes - large_bytes, 3000, 3 * 3000);
    size_t large_files = 0;
    for (const struct sim_inode *inode = sim->inodes; inode; inode = inode->older)
        large_files += inode->live.size >= large_bytes;
    assert_int_equal(large_files, 1);
}

static void large_regions_split_without_copying(void **state)
{
    struct store_view *view;
    const struct store_region *regions;
    (void)state;
    store_close(store);
    store = open_at("/s", (struct store_options){ .region_bytes = 20000 });
    load_numbers(SLICE("a"), 0, 100000);
    OK(store_view_open(store, &view, ERR));
    int count = OK(store_list_regions(view, "t", &regions, ERR));
    assert_in_range(count, 6, 16);
    while (count--)
        assert_in_range(regions[count].size_bytes, 5000, 20000);
    assert_int_equal(count_files(fs, "/s", ".hfile"), 2);
    store_view_close(view);
}

static void check_filter(const char *value)
{
    struct store_view *view;
    struct store_row row;
    char key[16];
    OK(store_truncate_table(store, "t", false, ERR));
    for (int i = 0; i < 400; i += 2) {
        snprintf(key, sizeof key, "k%03d", i);
        OK(put(store, "t", key, "g:q", value));
    }
    OK(store_flush(store, ERR));
    /* With the first block of every file damaged, each read that gets past a filter fails. */
    for (struct sim_name *name = sim->names; name < sim->names + sim->name_count; name++)
        if (name->live && strstr(name->path, ".hfile"))
            name->live->live.data[20] ^= 1;
    struct store *reader = open_at("/s", (struct store_options){ 0 });
    size_t failures[2] = { 0 };
    OK(store_view_open(reader, &view, ERR));
    for (int i = 0; i < 200; i++) {
        snprintf(key, sizeof key, "k%03d", i);
        failures[i % 2] += store_get(view, "t", slice_from(key), NULL, &row, ERR) < 0;
    }
    assert_int_equal(failures[0], 100);
    assert_in_range(failures[1], 0, 5);
    store_view_close(view);
    store_close(reader);
}

static void a_filter_saves_most_reads_of_absent_rows(void **state)
{
    (void)state;
    check_filter("text");
    check_filter("12.5"); /* in packed blocks */
}

static void a_damaged_file_stops_no_other_compaction(void **state)
{
    (void)state;
    OK(store_flush(store, ERR));
    for (struct sim_name *name = sim->names; name < sim->names + sim->name_count; name++)
        if (name->live && strstr(name->path, ".hfile"))
            name->live->live.data[20] ^= 1;
    store_close(store);
    store = open_at("/s", (struct store_options){ 0 });
    create_table(store, "u", 1);
    for (int i = 0; i < 10; i++) {
        OK(put(store, "t", "r", "f:q", "2"));
        OK(put(store, "u", "r", "f:q", "2"));
        OK(store_flush(store, ERR));
    }
    assert_in_range(region_of("u", 0, 1).file_count, 1, 3);
    assert_int_equal(region_of("t", 0, 1).file_count, 11);
    assert_int_equal(count_files(fs, "/s", ".hfile"), 11 + region_of("u", 0, 1).file_count);
    FAILS(store_compact(store, "t", true, ERR), ERR_CORRUPT, ".hfile is damaged");
}

static void assert_get(struct store *reader, const char *expected)
{
    struct store_view *view;
    struct store_row row;
    for (int again = 0; again < 2; again++) {
        OK(store_view_open(reader, &view, ERR));
        assert_int_equal(OK(store_get(view, "t", SLICE("r"), NULL, &row, ERR)), 1);
        assert_true(slice_equal(row.cells->value, slice_from(expected)));
        store_view_close(view);
    }
}

/* On the real file system, where a reader keeps the manifest and the log open. */
static void a_lasting_reader_sees_each_change_at_once(void **state)
{
    char *folder = temporary_folder(), value[16];
    struct store *reader = store_open(folder, NULL);
    (void)state;
    for (int life = 0; life < 3; life++) {
        struct store *writer = store_open(folder, NULL);
        create_table(writer, "t", 1);
        for (int i = 0; i < 9; i++) {
            snprintf(value, sizeof value, "%d.%d", life, i);
            OK(put(writer, "t", "r", "f:q", value));
            if (i % 3 == 1)
                OK(store_compact(writer, "t", true, ERR));
            assert_get(reader, value);
        }
        store_close(writer);
        OK(vfs_remove_tree(vfs_system(), folder, ERR));
    }
    store_close(reader);
    free(folder);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bad_writes_change_nothing),
        TEST(schemas_and_names_are_checked),
        TEST(dropped_data_stays_gone),
        TEST(derived_tables_refuse_all_but_their_loader),
        TEST(timestamps_increase_while_the_clock_stands),
        TEST(reading_writes_nothing),
        TEST(a_brief_reader_keeps_the_files_it_has_not_mapped),
        TEST(snapshots_restore_here_and_elsewhere),
        TEST(a_running_load_keeps_its_files_and_an_aborted_one_does_not),
        TEST(small_loads_stay_packed_and_leave_the_large_file_alone),
        TEST(large_regions_split_without_copying),
        TEST(a_filter_saves_most_reads_of_absent_rows),
        TEST(a_damaged_file_stops_no_other_compaction),
        TEST(a_lasting_reader_sees_each_change_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
