/* The commands for regions, snapshots and status. Each returns when its work is done. */
#include <inttypes.h>
#include <time.h>

#include "base/args.h"
#include "frame/command.h"
#include "shell/arguments.h"
#include "shell/output.h"

/* ---- Regions ---- */

static int flush(struct shell *shell, struct error *err)
{
    const char *name;
    const struct store_table *table;
    TRY(take_only_name(shell, "The table", &name, err));
    TRY(store_require_table(shell->view, name, &table, err));
    return store_flush(shell->store, err);
}

static int compact(struct shell *shell, struct error *err)
{
    const char *table;
    TRY(take_only_name(shell, "The table", &table, err));
    return store_compact(shell->store, table, shell->command->variant, err);
}

static int split(struct shell *shell, struct error *err)
{
    const char *table;
    struct slice key = { 0 };
    TRY(take_name(shell, "The table", &table, err));
    if (shell->argument)
        TRY(take_text(shell, "The row", &key, err));
    TRY(take_end(shell, err));
    return store_split(shell->store, table, key, err);
}

static void add_key(struct buf *line, struct slice key, size_t width)
{
    size_t start = line->size;
    store_escape(line, key);
    while (line->size < start + width)
        buf_add_char(line, ' ');
    buf_add_text(line, " | ");
}

static int list_regions(struct shell *shell, struct error *err)
{
    enum { KEY_WIDTH = 22 };
    const char *table;
    const struct store_region *regions;
    TRY(take_only_name(shell, "The table", &table, err));
    int count = store_list_regions(shell->view, table, &regions, err);
    TRY(count);
    printf(" %6s | %-*s | %-*s | %10s | %5s\n", "REGION", KEY_WIDTH, "START_KEY", KEY_WIDTH,
           "END_KEY", "SIZE", "FILES");
    for (int i = 0; i < count; i++) {
        char size[SIZE_TEXT_BYTES];
        buf_printf(&shell->line, " %6" PRIu64 " | ", regions[i].id);
        add_key(&shell->line, regions[i].start, KEY_WIDTH);
        add_key(&shell->line, regions[i].end, KEY_WIDTH);
        buf_printf(&shell->line, "%10s | %5zu", size_print(regions[i].size_bytes, size),
                   regions[i].file_count);
        output_line(shell);
    }
    output_row_count((uint64_t)count);
    return 0;
}

/* ---- Snapshots ---- */

static int snapshot(struct shell *shell, struct error *err)
{
    const char *table;
    const char *name;
    TRY(take_name(shell, "The table", &table, err));
    TRY(take_only_name(shell, "The snapshot", &name, err));
    return store_snapshot_create(shell->store, table, name, err);
}

static int clone_snapshot(struct shell *shell, struct error *err)
{
    const char *name;
    const char *table;
    TRY(take_name(shell, "The snapshot", &name, err));
    TRY(take_only_name(shell, "The new table", &table, err));
    return store_snapshot_clone(shell->store, name, table, err);
}

static int restore_snapshot(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The snapshot", &name, err));
    return store_snapshot_restore(shell->store, name, err);
}

static int delete_snapshot(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The snapshot", &name, err));
    return store_snapshot_delete(shell->store, name, err);
}

static int list_snapshots(struct shell *shell, struct error *err)
{
    struct name_list names;
    TRY(name_list_begin(shell, "SNAPSHOT  TABLE + CREATION TIME", &names, err));
    const struct store_snapshot *snapshots;
    size_t count = store_list_snapshots(shell->view, &snapshots);
    for (size_t i = 0; i < count; i++) {
        if (!name_list_admits(&names, snapshots[i].name))
            continue;
        time_t seconds = snapshots[i].created_ms / 1000;
        struct tm local;
        char when[64] = "";
        if (localtime_r(&seconds, &local))
            strftime(when, sizeof when, "%F %T %z", &local);
        printf(" %s %s (%s)\n", snapshots[i].name, snapshots[i].table, when);
    }
    name_list_end(&names);
    return 0;
}

/* ---- Status ---- */

static int status(struct shell *shell, struct error *err)
{
    const char *detail = "summary";
    if (shell->argument)
        TRY(take_only_name(shell, "The level of detail", &detail, err));
    const struct store_table *tables;
    size_t table_count = store_list_tables(shell->view, &tables);
    int all_regions = 0;
    for (size_t t = 0; t < table_count; t++) {
        const struct store_region *regions;
        int count = store_list_regions(shell->view, tables[t].name, &regions, err);
        TRY(count);
        all_regions += count;
        uint64_t bytes = 0;
        for (int i = 0; i < count; i++)
            bytes += regions[i].size_bytes;
        char size[SIZE_TEXT_BYTES];
        if (strcmp(detail, "summary") != 0)
            printf("    %s: %d region(s), %s\n", tables[t].name, count, size_print(bytes, size));
    }
    printf("1 active master, 0 backup masters, 1 servers, 0 dead, %d.0000 average load\n",
           all_regions);
    return 0;
}

static int version(struct shell *shell, struct error *err)
{
    TRY(take_end(shell, err));
    puts("Isobar " ISOBAR_VERSION);
    return 0;
}

const struct shell_command shell_upkeep_commands[] = {
    { "flush", flush, "'table'", "Move recent writes from the log into files", .reads = true },
    { "compact", compact, "'table'", .summary = "Merge small files" },
    { "major_compact", compact, "'table'", "Merge all files, leaving out deleted cells",
      .variant = true },
    { "split", split, "'table'[, 'row']", .summary = "Split regions at a row, or in the middle" },
    { "list_regions", list_regions, "'table'", "List a table's regions", .reads = true },
    { "snapshot", snapshot, "'table', 'snapshot'", .summary = "Keep a table as it is now" },
    { "clone_snapshot", clone_snapshot, "'snapshot', 'table'",
      .summary = "Make a new table from a snapshot" },
    { "restore_snapshot", restore_snapshot, "'snapshot'",
      .summary = "Take a disabled table back to a snapshot" },
    { "delete_snapshot", delete_snapshot, "'snapshot'", .summary = "Delete a snapshot" },
    { "list_snapshots", list_snapshots, "['regex']", "List the snapshots", .reads = true },
    { "status", status, "['summary' | 'detailed']", "Count the regions, or show each table's size",
      .reads = true },
    { "version", version, "", .summary = "Show the version" },
    { 0 },
};
