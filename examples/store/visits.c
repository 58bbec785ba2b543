/* Usage: visits FOLDER
 * Makes a table in a store, writes a row, counts a visit, and scans. Any number may run at once. */
#include <inttypes.h>
#include <stdio.h>

#include "store/store.h"

static int write_rows(struct store *store, struct error *err)
{
    struct store_family families[] = { { .name = "page", .versions = 3 }, { .name = "count" } };
    struct store_table table = { .name = "site", .families = families, .family_count = 2 };
    int rc = store_create_table(store, &table, NULL, 0, err);
    if (rc < 0 && rc != ERR_EXISTS)
        return rc;

    struct store_cell title = { SLICE("page"), SLICE("title"), SLICE("About us"), STORE_NOW,
                                STORE_PUT };
    TRY(store_mutate(store, "site", &(struct store_mutation){ SLICE("/about"), &title, 1 }, 1,
                     err));

    int64_t visits;
    TRY(store_increment(store, "site", SLICE("/about"), SLICE("count"), SLICE("visits"), 1, &visits,
                        err));
    printf("visit %" PRId64 "\n", visits);
    return 0;
}

static int print_pages(struct store_view *view, struct error *err)
{
    struct store_column pages = store_column_parse(SLICE("page"));
    struct store_read read = { .columns = &pages, .column_count = 1 };
    struct store_scan *scan;
    TRY(store_scan_open(view, "site", (struct store_range){ .prefix = SLICE("/a") }, &read, &scan,
                        err));

    struct store_row row;
    int rc;
    while ((rc = store_scan_next(scan, &row, err)) > 0)
        for (const struct store_cell *cell = row.cells; cell < row.cells + row.count; cell++)
            printf("%.*s %.*s:%.*s = %.*s\n", SLICE_ARGS(row.key), SLICE_ARGS(cell->family),
                   SLICE_ARGS(cell->qualifier), SLICE_ARGS(cell->value));
    store_scan_close(scan);
    return rc;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: visits FOLDER\n", stderr);
        return 2;
    }
    struct error err;
    struct store *store = store_open(argv[1], NULL);
    struct store_view *view = NULL;
    int rc = write_rows(store, &err);
    if (rc == 0)
        rc = store_view_open(store, &view, &err);
    if (rc == 0)
        rc = print_pages(view, &err);
    store_view_close(view);
    store_close(store);
    if (rc < 0)
        fprintf(stderr, "visits: %s\n", err.message);
    return rc < 0;
}
