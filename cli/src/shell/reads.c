/* get, scan, count and get_counter. */
#include <endian.h>
#include <inttypes.h>

#include "base/bytes.h"
#include "base/decimal.h"
#include "base/memory.h"
#include "shell/arguments.h"
#include "shell/output.h"
#include "store/filter.h"

enum format { AS_ESCAPED, AS_STRING, AS_INT, AS_LONG };

static const char *const format_names[] = {
    [AS_ESCAPED] = "toStringBinary",
    [AS_STRING] = "toString",
    [AS_INT] = "toInt",
    [AS_LONG] = "toLong",
};

struct request {
    const char *table;
    struct store_range range;
    struct store_read read;
    enum format format;
    enum format *column_formats; /* one for each of `read.columns` */
    int64_t max_length;          /* of a printed cell, or -1 */
};

/* ---- Options ---- */

static int format_named(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(format_names); i++)
        if (slice_equal(name, slice_from(format_names[i])))
            return (int)i;
    return -1;
}

/* A column may end in a format, as "f:q:toLong" does. */
static int read_columns(struct shell *shell, const struct value *value, struct request *request,
                        struct error *err)
{
    struct slice *names = NULL;
    size_t count = 0;
    TRY(value_texts(value, "A column", &shell->arena, &names, &count, err));
    struct store_column *columns = ARENA_ARRAY(&shell->arena, struct store_column, count);
    request->column_formats = ARENA_ARRAY(&shell->arena, enum format, count);
    for (size_t i = 0; i < count; i++) {
        columns[i] = store_column_parse(names[i]);
        struct slice *qualifier = &columns[i].qualifier;
        const char *colon = qualifier->size ? memrchr(qualifier->data, ':', qualifier->size) : NULL;
        int format = colon ? format_named(slice_skip(*qualifier, colon + 1 - qualifier->data)) : -1;
        if (format >= 0)
            qualifier->size = (size_t)(colon - qualifier->data);
        request->column_formats[i] = format >= 0 ? (enum format)format : request->format;
    }
    request->read.columns = columns;
    request->read.column_count = count;
    return 0;
}

static int read_times(struct value *options, struct store_read *read, struct error *err)
{
    const struct value *timestamp = hash_get(options, "TIMESTAMP");
    const struct value *range = hash_get(options, "TIMERANGE");
    read->has_time_range = timestamp || range;
    if (timestamp && range)
        return error_set(err, ERR_USAGE, "Give TIMESTAMP or TIMERANGE, not both");
    if (!range) {
        TRY(value_integer(timestamp, "TIMESTAMP", 0, &read->min_time, err));
        read->max_time = read->min_time + (read->min_time < INT64_MAX);
        return 0;
    }
    if (range->type != VALUE_LIST || range->count != 2)
        return error_set(err, ERR_USAGE, "TIMERANGE must be [min, max]");
    TRY(value_integer(range->first, "TIMERANGE's min", 0, &read->min_time, err));
    return value_integer(range->first->next, "TIMERANGE's max", read->min_time, &read->max_time,
                         err);
}

static int read_format(struct value *options, struct request *request, struct error *err)
{
    struct slice name = slice_from(format_names[AS_ESCAPED]);
    TRY(value_text(hash_get(options, "FORMATTER"), "FORMATTER", &name, err));
    int format = format_named(name);
    if (format < 0)
        return error_set(err, ERR_USAGE,
                         "FORMATTER must be toString, toStringBinary, toInt or toLong");
    request->format = (enum format)format;
    request->max_length = -1;
    return value_integer(hash_get(options, "MAXLENGTH"), "MAXLENGTH", -1, &request->max_length,
                         err);
}

/* The options of a get, which a scan has too. `columns` are those given outside the hash. */
static int read_cell_options(struct shell *shell, struct value *options,
                             const struct value *columns, struct request *request,
                             struct error *err)
{
    static const char *const tuning[] = { "CACHE", "CACHE_BLOCKS", "CONSISTENCY" };
    for (size_t i = 0; i < COUNT_OF(tuning); i++)
        hash_get(options, tuning[i]);

    if (!columns)
        columns = hash_get(options, "COLUMNS");
    if (!columns)
        columns = hash_get(options, "COLUMN");
    TRY(read_format(options, request, err));
    TRY(read_columns(shell, columns, request, err));
    TRY(read_times(options, &request->read, err));

    int64_t versions = 1;
    TRY(value_integer(hash_get(options, "VERSIONS"), "VERSIONS", 1, &versions, err));
    request->read.versions = (uint32_t)MIN(versions, UINT32_MAX);

    struct slice filter = { 0 };
    TRY(value_text(hash_get(options, "FILTER"), "FILTER", &filter, err));
    return filter.size ? store_filter_parse(filter, &shell->arena, &request->read.filter, err) : 0;
}

static int read_scan_options(struct shell *shell, struct value *options, struct request *request,
                             struct error *err)
{
    struct store_range *range = &request->range;
    TRY(value_text(hash_get(options, "STARTROW"), "STARTROW", &range->start, err));
    TRY(value_text(hash_get(options, "ENDROW"), "ENDROW", &range->stop, err));
    TRY(value_text(hash_get(options, "STOPROW"), "STOPROW", &range->stop, err));
    TRY(value_text(hash_get(options, "ROWPREFIXFILTER"), "ROWPREFIXFILTER", &range->prefix, err));
    TRY(value_boolean(hash_get(options, "REVERSED"), "REVERSED", &request->read.reversed, err));
    TRY(value_boolean(hash_get(options, "RAW"), "RAW", &request->read.raw, err));

    int64_t limit = -1;
    int64_t batch = STORE_PART_CELLS;
    TRY(value_integer(hash_get(options, "LIMIT"), "LIMIT", -1, &limit, err));
    TRY(value_integer(hash_get(options, "BATCH"), "BATCH", 1, &batch, err));
    request->read.limit = (uint64_t)MAX(limit, 0);
    request->read.batch = (size_t)batch;
    request->read.max_bytes = STORE_PART_BYTES;
    TRY(read_cell_options(shell, options, NULL, request, err));
    TRY(hash_end(options, err));
    return take_end(shell, err);
}

/* ---- Printing ---- */

static enum format format_of(const struct request *request, const struct store_cell *cell)
{
    for (size_t i = 0; i < request->read.column_count; i++) {
        const struct store_column *column = &request->read.columns[i];
        if (request->column_formats[i] != request->format &&
            slice_equal(column->family, cell->family) &&
            slice_equal(column->qualifier, cell->qualifier))
            return request->column_formats[i];
    }
    return request->format;
}

static void add_value(struct buf *line, struct slice value, enum format format)
{
    if (format == AS_LONG && value.size == 8)
        buf_printf(line, "%" PRId64, (int64_t)be64toh(load_u64(value.data)));
    else if (format == AS_INT && value.size == 4)
        buf_printf(line, "%" PRId32, (int32_t)be32toh(load_u32(value.data)));
    else if (format == AS_STRING)
        buf_add(line, value);
    else
        store_escape(line, value);
}

static void add_column(struct buf *line, const struct store_cell *cell)
{
    buf_add(line, cell->family);
    buf_add_char(line, ':');
    store_escape(line, cell->qualifier);
}

/* Ends the line with "timestamp=100, value=v", and prints it. */
static void finish_cell(struct shell *shell, const struct request *request,
                        const struct store_cell *cell)
{
    struct buf *line = &shell->line;
    size_t start = line->size;
    buf_add_text(line, "timestamp=");
    char *digits = buf_reserve(line, DECIMAL_TEXT_BYTES);
    line->size += decimal_print((struct decimal){ cell->timestamp, 0 }, digits);
    if (cell->type == STORE_PUT) {
        buf_add_text(line, ", value=");
        add_value(line, cell->value, format_of(request, cell));
    } else {
        buf_printf(line, ", type=%s", store_cell_type_name(cell->type));
    }
    if (request->max_length >= 0)
        line->size = MIN(line->size, start + (size_t)request->max_length);
    output_line(shell);
}

static void print_scanned(struct shell *shell, const struct request *request,
                          const struct store_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        buf_add_char(&shell->line, ' ');
        store_escape(&shell->line, row->key);
        output_next_column(shell);
        buf_add_text(&shell->line, "column=");
        add_column(&shell->line, &row->cells[i]);
        buf_add_text(&shell->line, ", ");
        finish_cell(shell, request, &row->cells[i]);
    }
}

/* ---- Commands ---- */

/* The columns that follow a get's row, as one list; or NULL. */
static const struct value *take_columns(struct shell *shell)
{
    struct value *list = take_if(shell, VALUE_LIST);
    if (list || !shell->argument || shell->argument->type != VALUE_STRING)
        return list;
    list = arena_calloc(&shell->arena, 1, sizeof *list);
    *list = (struct value){ .type = VALUE_LIST, .first = shell->argument };
    while (take_if(shell, VALUE_STRING))
        list->count++;
    return list;
}

static int get(struct shell *shell, struct error *err)
{
    struct request request = { 0 };
    struct slice key;
    TRY(take_name(shell, "The table", &request.table, err));
    TRY(take_text(shell, "The row", &key, err));
    const struct value *columns = take_columns(shell);
    struct value *options = take_if(shell, VALUE_HASH);
    TRY(read_cell_options(shell, options, columns, &request, err));
    TRY(hash_end(options, err));
    TRY(take_end(shell, err));

    struct store_row row;
    int found = store_get(shell->view, request.table, key, &request.read, &row, err);
    TRY(found);
    output_heading(shell, "COLUMN", "CELL");
    for (size_t i = 0; found && i < row.count; i++) {
        buf_add_char(&shell->line, ' ');
        add_column(&shell->line, &row.cells[i]);
        output_next_column(shell);
        finish_cell(shell, &request, &row.cells[i]);
    }
    output_row_count((uint64_t)found);
    return 0;
}

/* Prints the cells or, given an interval, a running count of the rows. */
static int run_scan(struct shell *shell, const struct request *request, int64_t interval,
                    struct error *err)
{
    struct store_scan *scan;
    TRY(store_scan_open(shell->view, request->table, request->range, &request->read, &scan, err));
    if (!interval)
        output_heading(shell, "ROW", "COLUMN+CELL");
    struct store_row row;
    int64_t rows = 0;
    int rc;
    while ((rc = output_check(err)) == 0 && (rc = store_scan_next(scan, &row, err)) > 0) {
        rows += !row.continued;
        if (!interval) {
            print_scanned(shell, request, &row);
        } else if (!row.continued && rows % interval == 0) {
            buf_printf(&shell->line, "Current count: %" PRId64 ", row: ", rows);
            store_escape(&shell->line, row.key);
            output_line(shell);
        }
    }
    store_scan_close(scan);
    if (rc == 0)
        output_row_count((uint64_t)rows);
    return rc;
}

static int scan(struct shell *shell, struct error *err)
{
    struct request request = { 0 };
    TRY(take_name(shell, "The table", &request.table, err));
    TRY(read_scan_options(shell, take_if(shell, VALUE_HASH), &request, err));
    return run_scan(shell, &request, 0, err);
}

static int count(struct shell *shell, struct error *err)
{
    struct request request = { 0 };
    int64_t interval = 1000;
    TRY(take_name(shell, "The table", &request.table, err));
    TRY(value_integer(take_if(shell, VALUE_INTEGER), "The interval", 1, &interval, err));
    struct value *options = take_if(shell, VALUE_HASH);
    TRY(value_integer(hash_get(options, "INTERVAL"), "INTERVAL", 1, &interval, err));
    TRY(read_scan_options(shell, options, &request, err));
    static const struct store_filter first_cell = { .kind = STORE_FILTER_FIRST_KEY_ONLY };
    if (!request.read.filter)
        request.read.filter = &first_cell;
    return run_scan(shell, &request, interval, err);
}

static int get_counter(struct shell *shell, struct error *err)
{
    const char *table;
    struct slice key;
    struct slice name;
    TRY(take_name(shell, "The table", &table, err));
    TRY(take_text(shell, "The row", &key, err));
    TRY(take_text(shell, "The column", &name, err));
    TRY(take_end(shell, err));

    struct store_column column = store_column_parse(name);
    column.whole_family = false;
    struct store_read read = { .columns = &column, .column_count = 1 };
    struct store_row row;
    int found = store_get(shell->view, table, key, &read, &row, err);
    TRY(found);
    if (!found) {
        puts("No counter found at specified coordinates");
        return 0;
    }
    if (row.cells->value.size != 8)
        return error_set(err, ERR_INPUT, "Field is not a long, it's %zu bytes wide",
                         row.cells->value.size);
    buf_add_text(&shell->line, "COUNTER VALUE = ");
    add_value(&shell->line, row.cells->value, AS_LONG);
    output_line(shell);
    return 0;
}

#define CELL_OPTIONS                                                                     \
    "  COLUMNS => ['f', 'g:q']     families and columns; 'f:q:toLong' prints a number\n" \
    "  VERSIONS => 3               versions of each column\n"                            \
    "  TIMESTAMP => 100            only that version\n"                                  \
    "  TIMERANGE => [100, 200]     from the first time up to, but without, the second\n" \
    "  FILTER => \"ValueFilter(=, 'binary:x') AND PageFilter(5)\"\n"                     \
    "  FORMATTER => 'toString'     print values without escapes\n"                       \
    "  MAXLENGTH => 60             cut each printed cell\n"

#define SCAN_OPTIONS                                                                              \
    "  STARTROW => 'a'             the first row\n"                                               \
    "  STOPROW => 'b'              stop before this row\n"                                        \
    "  ROWPREFIXFILTER => 'a'      only rows that begin so\n"                                     \
    "  LIMIT => 10                 rows\n"                                                        \
    "  REVERSED => true            descend; STARTROW is then the high end\n"                      \
    "  RAW => true                 also delete markers, and hidden cells that are still stored\n" \
    "  BATCH => 100                cells to hold at a time\n" CELL_OPTIONS

const struct shell_command shell_read_commands[] = {
    { "get", get, "'table', 'row'[, 'column', ...][, {OPTION => value, ...}]", "Show one row",
      CELL_OPTIONS, .reads = true },
    { "scan", scan, "'table'[, {OPTION => value, ...}]", "Show a range of rows", SCAN_OPTIONS,
      .reads = true },
    { "count", count, "'table'[, {OPTION => value, ...}]", "Count rows",
      "  INTERVAL => 1000            rows between reports\n" SCAN_OPTIONS, .reads = true },
    { "get_counter", get_counter, "'table', 'row', 'column'", "Show a counter", .reads = true },
    { 0 },
};
