/* Damaged files give an error that names them, and never a wrong answer or a crash. */
#include "hfile/hfile.h"
#include "sim_fs.h"
#include "support.h"

struct fixture {
    struct sim_fs *fs;
    struct store_options options;
    struct buf intact; /* what the table holds */
};

static struct store *reopen(const struct fixture *fixture)
{
    return store_open("/s", &fixture->options);
}

static int64_t fixed_clock(void)
{
    return 1000;
}

static void load_patterned_rows(struct store *store)
{
    enum { ROWS = 40 };
    uint64_t keys[ROWS], present = 0xF7FFFFFEFF;
    int64_t digits[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        keys[i] = (i / 5 + i / 35) << 8 | i % 5 * 2;
        digits[i] = (int64_t)(i % 3) * 333333;
    }
    struct store_values columns[] = {
        { .qualifier = SLICE("n"), STORE_DECIMALS, &present, .digits = digits, .scale = 6 },
        { .qualifier = SLICE("k"), STORE_KEY_PART, .key_size = 2 },
    };
    struct store_batch batch = { ROWS, { SLICE("p"), SLICE("0-00"), keys, NULL }, columns, 2 };
    OK(bulk_load(store, "t", &batch, STORE_BULK_REPLACE));
}

/* A store with a log of three records, and blocks of every layout. */
static int set_up(void **state)
{
    struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
    fixture->fs = sim_fs_new(1);
    fixture->options = (struct store_options){ &fixture->fs->vfs, .block_bytes = 8,
                                               .block_rows = 32, .now_ms = fixed_clock };
    struct store *store = reopen(fixture);
    create_table(store, "t", 1);
    load_patterned_rows(store);
    char row[8], long_value[300] = "";
    memset(long_value, 'z', sizeof long_value - 1);
    for (int i = 0; i < 18; i++) {
        snprintf(row, sizeof row, "r%02d", i);
        OK(put(store, "t", row, "f:text", i == 17 ? long_value : "a word"));
        OK(put(store, "t", row, "g:n", row + 2));
    }
    OK(store_flush(store, ERR));
    for (int i = 0; i < 3; i++)
        OK(put(store, "t", (char[]){ 'x', 'a' + i, 0 }, "f:logged", "yes"));
    OK(scan_as_text(store, "t", NULL, &fixture->intact));
    store_close(store);
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    sim_fs_free(fixture->fs);
    buf_release(&fixture->intact);
    free(fixture);
    return 0;
}

/* The store's files with contents, one after another. Lookups may move the names, so this copies.
 */
static bool next_file(const struct fixture *fixture, size_t *index, struct sim_name *out)
{
    while (*index < fixture->fs->name_count) {
        *out = fixture->fs->names[(*index)++];
        if (out->live && out->live->live.size)
            return true;
    }
    return false;
}

/* Returns whether the damage was noticed. If it was not, it must have done no harm. */
static bool is_noticed(const struct fixture *fixture, const char *path)
{
    struct store *store = reopen(fixture);
    struct buf text = { 0 };
    int rc = scan_as_text(store, "t", NULL, &text);
    assert_true(slice_starts_with(buf_slice(&fixture->intact), buf_slice(&text)));
    if (rc < 0) {
        FAILS(rc, rc == ERR_VERSION ? ERR_VERSION : ERR_CORRUPT, path);
        assert_int_equal(count_damaged_files(store), 1);
        assert_non_null(strstr(test_error.message, path));
    } else {
        assert_int_equal(text.size, fixture->intact.size);
    }
    buf_release(&text);
    store_close(store);
    return rc < 0;
}

/* The padding after a log's records, and its end mark, hold no data. */
static bool holds_data(const struct sim_name *file, size_t byte)
{
    const char *bytes = file->live->live.data;
    if (!strstr(file->path, ".log") || byte < FORMAT_HEADER_BYTES)
        return true;
    for (size_t at = FORMAT_HEADER_BYTES, size; (size = load_u32(bytes + at));
         at += (16 + size + 7) / 8 * 8)
        if (byte >= at && byte < at + 16 + size)
            return true;
    return false;
}

static void every_flipped_bit_is_reported(void **state)
{
    const struct fixture *fixture = *state;
    struct sim_name file;
    size_t files = 0;
    for (size_t i = 0; next_file(fixture, &i, &file); files++) {
        struct buf *bytes = &file.live->live;
        size_t end = strstr(file.path, ".log") ? 256 : bytes->size; /* then come zeros */
        for (size_t bit = 0; bit<8 * end; bit += test_effort()> 1 ? 1 : 5) {
            bool matters = holds_data(&file, bit / 8);
            bytes->data[bit / 8] ^= (char)(1 << bit % 8);
            if (is_noticed(fixture, file.path) != matters)
                fail_msg("bit %zu of %s", bit, file.path);
            bytes->data[bit / 8] ^= (char)(1 << bit % 8);
        }
    }
    assert_int_equal(files, 5);
}

static void missing_and_short_files_are_reported(void **state)
{
    const struct fixture *fixture = *state;
    struct sim_name file;
    for (size_t i = 0; next_file(fixture, &i, &file);) {
        size_t size = file.live->live.size;
        /* A log cut short looks like one whose last writes never happened. */
        for (size_t cut = 0; cut < (strstr(file.path, ".log") ? FORMAT_HEADER_BYTES : size);
             cut += 7) {
            file.live->live.size = cut;
            assert_true(is_noticed(fixture, file.path));
        }
        file.live->live.size = size;
        fixture->fs->names[i - 1].live = NULL;
        assert_true(is_noticed(fixture, file.path));
        fixture->fs->names[i - 1].live = file.live;
    }
}

static void a_lost_manifest_stops_writers_from_sweeping(void **state)
{
    const struct fixture *fixture = *state;
    struct vfs *fs = &fixture->fs->vfs;
    struct store *store = reopen(fixture);
    OK(fs->remove(fs, "/s/MANIFEST", ERR));
    FAILS(store_create_namespace(store, "n", ERR), ERR_CORRUPT, "/s/MANIFEST is missing");
    assert_int_equal(count_files(fs, "/s", ".hfile"), 3);
    store_close(store);
}

static void newer_files_are_refused_by_name(void **state)
{
    const struct fixture *fixture = *state;
    struct sim_name file;
    for (size_t i = 0; next_file(fixture, &i, &file);) {
        struct buf *bytes = &file.live->live;
        for (uint32_t version = FORMAT_VERSION + 1; version >= FORMAT_VERSION; version--) {
            store_u32(bytes->data + 8, version);
            store_u32(bytes->data + 12, (uint32_t)checksum64(slice_of(bytes->data, 12)));
            assert_int_equal(is_noticed(fixture, file.path), version > FORMAT_VERSION);
        }
        assert_non_null(strstr(test_error.message, "has format version 2"));
    }
}

static void read_in_every_way(const struct fixture *fixture, const char *path, FILE *sink)
{
    struct store *store = reopen(fixture);
    struct buf text = { 0 };
    scan_as_text(store, "t", NULL, &text);
    scan_as_text(store, "t", &(struct store_read){ .reversed = true, .limit = 100 }, &text);
    count_damaged_files(store);
    store_dump_hfile(&fixture->fs->vfs, path, STORE_DUMP_CELLS, sink, ERR);

    struct store_view *view;
    struct store_batch_scan *scan;
    struct store_batch batch;
    OK(store_view_open(store, &view, ERR));
    OK(store_batch_open(view, &(struct store_batch_read){ "t", "f", &SLICE("n"), 1, 6 }, &scan,
                        ERR));
    store_batch_seek(scan, (struct store_range){ .start = SLICE("p1-03") });
    while (store_batch_next(scan, &batch, ERR) > 0)
        assert_in_range(batch.row_count, 1, STORE_BATCH_ROWS);
    store_batch_close(scan);
    store_view_close(view);
    store_close(store);
    buf_release(&text);
}

/* Blocks with nonsense under a correct checksum. The sanitizers judge this test. */
static void malformed_blocks_are_safe_to_read(void **state)
{
    const struct fixture *fixture = *state;
    FILE *sink = fopen("/dev/null", "w");
    struct sim_name file;
    uint64_t random = 1;
    for (size_t i = 0; next_file(fixture, &i, &file);) {
        struct hfile *intact = hfile_new(&fixture->fs->vfs, xstrdup(file.path));
        for (size_t round = 0; hfile_load(intact, ERR) == 0 && round < 500 * test_effort();
             round++) {
            struct slice block;
            OK(hfile_read_block(intact, round % 2 ? intact->block_count - 1 : 0, &block, ERR));
            char *bytes = file.live->live.data + (block.data - intact->bytes.data);
            bytes[random_below(&random, block.size)] +=
                (char)(random_next(&random) >> (56 + round % 8));
            store_u32(bytes + block.size, (uint32_t)checksum64(slice_of(bytes, block.size)));
            read_in_every_way(fixture, file.path, sink);
            memcpy(bytes, block.data, block.size + FORMAT_CHECKSUM_BYTES);
        }
        hfile_close(intact);
    }
    fclose(sink);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_flipped_bit_is_reported, set_up, tear_down),
        cmocka_unit_test_setup_teardown(missing_and_short_files_are_reported, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_lost_manifest_stops_writers_from_sweeping, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(newer_files_are_refused_by_name, set_up, tear_down),
        cmocka_unit_test_setup_teardown(malformed_blocks_are_safe_to_read, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
