#include <inttypes.h>

#include "frame/command.h"
#include "query/schema.h"
#include "store/store.h"

static void report_damage(void *context, const char *message)
{
    (void)context;
    cli_say(message);
}

static int run(const struct cli_call *call, struct error *err)
{
    /* An absent warehouse reads as an empty one, but a mistyped path must not pass a check. */
    struct vfs *fs = vfs_system();
    if (fs->stat(fs, call->root, &(struct vfs_stat){ 0 }, err) == ERR_NOT_FOUND)
        return error_set(err, ERR_NOT_FOUND, "there is no warehouse at %s", call->root);

    struct store *store = schema_store_open(call->root, NULL);
    struct store_check_totals totals;
    int rc = store_check(store, report_damage, NULL, &totals, err);
    store_close(store);
    TRY(rc);

    char size[SIZE_TEXT_BYTES];
    printf("Checked %" PRIu64 " files (%s, %" PRIu64 " blocks, %" PRIu64 " cells): ", totals.files,
           size_print(totals.bytes, size), totals.blocks, totals.cells);
    if (totals.damaged_files)
        printf("%" PRIu64 " damaged.\n", totals.damaged_files);
    else
        puts("no damage.");
    return totals.damaged_files ? CLI_EXIT_FAILED : 0;
}

const struct cli_command command_check = {
    .description = "Reads the store's manifest, its log and every block of every table and "
                   "snapshot, and verifies checksums, structure and order. Names each damaged "
                   "file, and then exits with status 1. It changes nothing. `isobar dfs fsck` "
                   "checks the archive.",
    .run = run,
};
