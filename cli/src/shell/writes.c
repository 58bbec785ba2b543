/* put, delete, deleteall, incr and append. */
#include <inttypes.h>

#include "shell/arguments.h"
#include "shell/output.h"

enum { ROWS_A_DELETE = 1000 };

/* The cell that a command changes. */
struct target {
    const char *table;
    struct slice row;
    struct store_cell cell;
    bool whole_family;
};

static void set_column(struct target *target, struct slice name)
{
    struct store_column column = store_column_parse(name);
    target->cell.family = column.family;
    target->cell.qualifier = column.qualifier;
    target->whole_family = column.whole_family;
}

static int take_target(struct shell *shell, struct target *target, struct error *err)
{
    struct slice column;
    TRY(take_name(shell, "The table", &target->table, err));
    TRY(take_text(shell, "The row", &target->row, err));
    TRY(take_text(shell, "The column", &column, err));
    set_column(target, column);
    return 0;
}

/* The optional last argument: a number, or {TIMESTAMP => number}. */
static int take_timestamp(struct shell *shell, int64_t *out, struct error *err)
{
    struct value *options = take_if(shell, VALUE_HASH);
    const struct value *timestamp =
        options ? hash_get(options, "TIMESTAMP") : take_if(shell, VALUE_INTEGER);
    take_if(shell, VALUE_NIL);
    *out = STORE_NOW;
    TRY(value_integer(timestamp, "The timestamp", 0, out, err));
    TRY(hash_end(options, err));
    return take_end(shell, err);
}

static int mutate(struct shell *shell, const struct target *target, struct error *err)
{
    struct store_mutation mutation = { target->row, &target->cell, 1 };
    return store_mutate(shell->store, target->table, &mutation, 1, err);
}

static int put(struct shell *shell, struct error *err)
{
    struct target target = { 0 };
    TRY(take_target(shell, &target, err));
    TRY(take_text(shell, "The value", &target.cell.value, err));
    TRY(take_timestamp(shell, &target.cell.timestamp, err));
    return mutate(shell, &target, err);
}

static int delete_version(struct shell *shell, struct error *err)
{
    struct target target = { 0 };
    TRY(take_target(shell, &target, err));
    TRY(take_timestamp(shell, &target.cell.timestamp, err));
    target.cell.type = target.whole_family ? STORE_DELETE_FAMILY_VERSION : STORE_DELETE;
    return mutate(shell, &target, err);
}

/* Deletes the next rows of the scan in one write. Returns 1, or 0 after the last of them. */
static int delete_some_rows(struct shell *shell, const struct target *target,
                            struct store_scan *scan, struct arena *keys, struct error *err)
{
    struct store_mutation mutations[ROWS_A_DELETE];
    struct store_row row;
    size_t count = 0;
    int rc = 0;
    arena_reset(keys);
    while (count < ROWS_A_DELETE && (rc = store_scan_next(scan, &row, err)) > 0)
        if (!row.continued)
            mutations[count++] =
                (struct store_mutation){ arena_copy(keys, row.key), &target->cell, 1 };
    TRY(rc);
    TRY(output_check(err));
    TRY(store_mutate(shell->store, target->table, mutations, count, err));
    return rc;
}

static int delete_by_prefix(struct shell *shell, const struct target *target, struct error *err)
{
    struct store_read read = { .batch = STORE_PART_CELLS, .max_bytes = STORE_PART_BYTES };
    struct store_scan *scan;
    TRY(store_scan_open(shell->view, target->table, (struct store_range){ .prefix = target->row },
                        &read, &scan, err));
    struct arena keys = { 0 };
    int rc;
    do
        rc = delete_some_rows(shell, target, scan, &keys, err);
    while (rc > 0);
    arena_release(&keys);
    store_scan_close(scan);
    return rc;
}

static int read_prefix(struct value *options, struct slice *prefix, struct error *err)
{
    hash_get(options, "CACHE");
    TRY(value_text(hash_get(options, "ROWPREFIXFILTER"), "ROWPREFIXFILTER", prefix, err));
    TRY(hash_end(options, err));
    if (!prefix->size)
        return error_set(err, ERR_USAGE, "ROWPREFIXFILTER is empty; truncate deletes every row");
    return 0;
}

static int delete_all(struct shell *shell, struct error *err)
{
    struct target target = { 0 };
    struct slice column = { 0 };
    TRY(take_name(shell, "The table", &target.table, err));
    struct value *rows = take_if(shell, VALUE_HASH);
    TRY(rows ? read_prefix(rows, &target.row, err) : take_text(shell, "The row", &target.row, err));
    if (shell->argument && !take_if(shell, VALUE_NIL))
        TRY(take_text(shell, "The column", &column, err));
    TRY(take_timestamp(shell, &target.cell.timestamp, err));
    set_column(&target, column);
    target.cell.type = target.whole_family ? STORE_DELETE_FAMILY : STORE_DELETE_COLUMN;
    return rows ? delete_by_prefix(shell, &target, err) : mutate(shell, &target, err);
}

static int increment(struct shell *shell, struct error *err)
{
    struct target target = { 0 };
    int64_t amount = 1;
    int64_t total;
    TRY(take_target(shell, &target, err));
    TRY(value_integer(take_if(shell, VALUE_INTEGER), "The amount", INT64_MIN, &amount, err));
    TRY(take_end(shell, err));
    TRY(store_increment(shell->store, target.table, target.row, target.cell.family,
                        target.cell.qualifier, amount, &total, err));
    printf("COUNTER VALUE = %" PRId64 "\n", total);
    return 0;
}

static int append(struct shell *shell, struct error *err)
{
    struct target target = { 0 };
    TRY(take_target(shell, &target, err));
    TRY(take_text(shell, "The value", &target.cell.value, err));
    TRY(take_end(shell, err));
    TRY(store_update(shell->store, target.table, target.row, STORE_APPEND, &target.cell, 1,
                     &shell->arena, err));
    buf_add_text(&shell->line, "CURRENT VALUE = ");
    store_escape(&shell->line, target.cell.value);
    output_line(shell);
    return 0;
}

const struct shell_command shell_write_commands[] = {
    { "put", put, "'table', 'row', 'column', 'value'[, timestamp]", .summary = "Write a cell" },
    { "delete", delete_version, "'table', 'row', 'column'[, timestamp]", "Delete one version",
      .details = "  Without a timestamp it deletes the newest, which uncovers the one before.\n"
                 "  Given a family, it deletes that version of every column.\n" },
    { "deleteall", delete_all, "'table', 'row'[, 'column'[, timestamp]]",
      "Delete a row, a family or a column",
      "  A timestamp spares newer versions. The column '' means the whole row.\n"
      "  {ROWPREFIXFILTER => 'a'} in place of the row means every row that begins so.\n",
      .reads = true },
    { "incr", increment, "'table', 'row', 'column'[, amount]", .summary = "Add to a counter" },
    { "append", append, "'table', 'row', 'column', 'value'", .summary = "Add bytes to a cell" },
    { 0 },
};
