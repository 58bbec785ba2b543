/* `get` and `scan`: the cells of any table, as they are stored. */
#include "base/buf.h"
#include "base/memory.h"
#include "query/operation.h"
#include "query/schema.h"

struct cell_writer {
    struct query_result *result;
    struct buf column;
    bool any;
};

static void begin_table(struct query_result *result)
{
    static const struct query_column columns[] = {
        { "row", QUERY_TEXT, NULL },
        { "column", QUERY_TEXT, NULL },
        { "value", QUERY_TEXT, NULL },
    };
    query_table(result, "rows", NULL, columns, COUNT_OF(columns));
}

static int write_cells(void *context, const struct store_row *row, struct error *err)
{
    struct cell_writer *writer = context;
    if (!writer->any)
        begin_table(writer->result);
    writer->any = true;
    for (const struct store_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        writer->column.size = 0;
        buf_add(&writer->column, cell->family);
        buf_add_char(&writer->column, ':');
        buf_add(&writer->column, cell->qualifier);
        struct query_cell cells[] = { query_slice(row->key),
                                      query_slice(buf_slice(&writer->column)),
                                      query_slice(cell->value) };
        TRY(query_row(writer->result, cells, err));
    }
    return 0;
}

/* Returns whether there was any cell. */
static int write_range(const struct query_call *call, const char *table, struct store_range range,
                       int64_t limit, struct error *err)
{
    if (!args_given(call->args, "table"))
        TRY(schema_require(call->view, err));
    struct cell_writer writer = { .result = call->result };
    struct store_read read = { .limit = (uint64_t)limit,
                               .batch = STORE_PART_CELLS,
                               .max_bytes = STORE_PART_BYTES };
    int rc = schema_scan(call->view, table, range, &read, write_cells, &writer, err);
    buf_release(&writer.column);
    TRY(rc);
    if (!writer.any)
        begin_table(call->result);
    return writer.any;
}

static const char *table_of_key(struct slice key)
{
    struct slice station;
    wx_stamp stamp;
    for (enum query_resolution by = QUERY_BY_DAY; by <= QUERY_BY_YEAR; by++) {
        if (schema_key_parse(key, by, &station, &stamp))
            return schema_tables[by].name;
    }
    bool has_time = memchr(key.data, '#', key.size);
    return schema_tables[has_time ? SCHEMA_OBSERVATIONS : SCHEMA_STATIONS].name;
}

static int run_get(const struct query_call *call, struct error *err)
{
    struct slice key = slice_from(args_text(call->args, "key"));
    if (!key.size)
        return error_set(err, ERR_USAGE, "%s is empty", args_label(call->args, "key"));
    const char *table = args_text(call->args, "table");
    table = table ? table : table_of_key(key);
    int found = write_range(call, table, (struct store_range){ .start = key, .stop = key }, 1, err);
    if (found == 0)
        query_note(call->result, "Table %s has no row '%s'.", table, key.data);
    return MIN(found, 0);
}

static int run_scan(const struct query_call *call, struct error *err)
{
    const char *prefix = args_text(call->args, "prefix"), *table = args_text(call->args, "table");
    struct store_range range = { .prefix = slice_from(prefix) };
    int found = write_range(call, table, range, args_integer(call->args, "limit"), err);
    if (found == 0)
        query_note(call->result, "Table %s has no row that begins with '%s'.", table, prefix);
    return MIN(found, 0);
}

const struct query_operation query_operation_get = {
    .name = "get",
    .summary = "Show the cells of one row",
    .examples = "isobar get '83936#1961-01-01#1200'\n"
                "isobar get '83936#1961-01' --table monthly",
    .params =
        (const struct param[]){
            { "key", "KEY", "The row's key", .positional = true, .required = true },
            { "table", "TABLE",
              .help = "Any table (default: the weather table whose keys look like this)" },
            { 0 },
        },
    .quick = true,
    .run = run_get,
};

const struct query_operation query_operation_scan = {
    .name = "scan",
    .summary = "Show the cells of the rows whose keys have a prefix",
    .examples = "isobar scan '83936#1961-01'\n"
                "isobar scan '83936#' --table yearly --limit 3",
    .params =
        (const struct param[]){
            { "prefix", "PREFIX", "The start of the keys; empty for every row", .positional = true,
              .required = true },
            { "table", "TABLE", "Any table", .fallback = "observations" },
            QUERY_PARAM_LIMIT,
            { 0 },
        },
    .quick = true,
    .run = run_scan,
};
