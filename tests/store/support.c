#include "support.h"

_Thread_local struct error test_error;

int check_ok(int rc, const char *file, int line)
{
    if (rc < 0) {
        print_error("error %d: %s\n", rc, test_error.message);
        _fail(file, line);
        abort();
    }
    return rc;
}

void check_fails(int rc, int code, const char *text, const char *file, int line)
{
    if (rc != code || !strstr(test_error.message, text)) {
        print_error("wanted %d, '%s'; got %d, '%s'\n", code, text, rc, test_error.message);
        _fail(file, line);
    }
}

uint64_t random_next(uint64_t *state)
{
    uint64_t x = *state += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

size_t random_below(uint64_t *state, size_t limit)
{
    return random_next(state) % limit;
}

size_t test_effort(void)
{
    const char *setting = getenv("ISOBAR_TEST_EFFORT");
    return setting ? strtoul(setting, NULL, 10) : 1;
}

char *temporary_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *folder = xasprintf("%s/isobar-store-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    return folder;
}

void remove_folder(char *folder)
{
    OK(vfs_remove_tree(vfs_system(), folder, ERR));
    free(folder);
}

void create_table(struct store *store, const char *name, uint32_t versions)
{
    struct store_family families[] = { { .name = "g" }, { .name = "f", .versions = versions } };
    struct store_table table = { .name = name, .families = families, .family_count = 2 };
    OK(store_create_table(store, &table, NULL, 0, ERR));
}

int put(struct store *store, const char *table, const char *row, const char *column,
        const char *value)
{
    struct store_column name = store_column_parse(slice_from(column));
    struct store_cell cell = { name.family, name.qualifier, slice_from(value), STORE_NOW,
                               STORE_PUT };
    return store_mutate(store, table, &(struct store_mutation){ slice_from(row), &cell, 1 }, 1,
                        ERR);
}

int bulk_load(struct store *store, const char *table, const struct store_batch *batch,
              enum store_bulk_mode mode)
{
    struct store_bulk *bulk;
    struct store_bulk_ticket ticket;
    struct buf receipts = { 0 };
    TRY(store_bulk_begin(store, &bulk, &ticket, ERR));
    struct store_bulk_writer *writer = store_bulk_writer_new(store, ticket);
    int rc = store_bulk_add(writer, table, "f", batch, mode, ERR);
    if (rc == 0)
        rc = store_bulk_writer_finish(writer, &receipts, ERR);
    store_bulk_writer_free(writer);
    if (rc == 0)
        rc = store_bulk_commit(
            bulk, &(struct store_bulk_commit){ .receipts = buf_slice(&receipts) }, ERR);
    store_bulk_close(bulk);
    buf_release(&receipts);
    return rc;
}

int scan_as_text(struct store *store, const char *table, const struct store_read *read,
                 struct buf *out)
{
    struct store_view *view = NULL;
    struct store_scan *scan = NULL;
    struct store_row row;
    TRY(store_view_open(store, &view, ERR));
    int rc = store_scan_open(view, table, (struct store_range){ 0 }, read, &scan, ERR);
    while (rc >= 0 && (rc = store_scan_next(scan, &row, ERR)) > 0)
        for (const struct store_cell *cell = row.cells; cell < row.cells + row.count; cell++)
            buf_printf(out, "%.*s %.*s:%.*s=%.*s ", SLICE_ARGS(row.key), SLICE_ARGS(cell->family),
                       SLICE_ARGS(cell->qualifier), SLICE_ARGS(cell->value));
    store_scan_close(scan);
    store_view_close(view);
    return rc;
}

void assert_table(struct store *store, const char *table, const char *expected)
{
    struct buf text = { 0 };
    OK(scan_as_text(store, table, &(struct store_read){ .versions = UINT32_MAX }, &text));
    assert_string_equal(buf_text(&text), expected);
    buf_release(&text);
}

struct counter {
    const char *ending;
    size_t count;
};

static int count_file(void *context, const char *name, struct error *err)
{
    struct counter *counter = context;
    size_t length = strlen(name), ending = strlen(counter->ending);
    (void)err;
    counter->count += length >= ending && strcmp(name + length - ending, counter->ending) == 0;
    return 0;
}

size_t count_files(struct vfs *fs, const char *folder, const char *ending)
{
    struct counter counter = { ending, 0 };
    char *data = xasprintf("%s/data", folder);
    OK(fs->list(fs, data, count_file, &counter, ERR));
    free(data);
    return counter.count;
}

static void keep_report(void *context, const char *message)
{
    (void)context;
    error_set(ERR, 0, "%s", message);
}

uint64_t count_damaged_files(struct store *store)
{
    struct store_check_totals totals;
    struct error err;
    assert_int_equal(store_check(store, keep_report, NULL, &totals, &err), 0);
    return totals.damaged_files;
}
