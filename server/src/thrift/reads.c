/* The methods that get and scan. */
#include "base/memory.h"
#include "gateway/scanners.h"
#include "store/filter.h"
#include "thrift/call.h"
#include "thrift/results.h"

/* A scanner's reply ends early, at a row's end, once it has this size. */
enum { SCANNER_REPLY_BYTES = 4 << 20 };

/* The fields of a TScan. */
enum { START = 1, STOP, TIMESTAMP, COLUMNS, FILTER = 6, BATCH, SORT_COLUMNS, REVERSED };

/* `columns` is one column, a list of them, or absent. A timestamp is an excluded upper bound. */
static struct store_read read_of(struct thrift_call *call, struct thrift_value columns,
                                 struct thrift_value timestamp)
{
    struct thrift_list list = thrift_list(columns);
    struct store_column *parsed = ARENA_ARRAY(call->arena, struct store_column, list.count);
    struct store_read read = { .columns = parsed,
                               .has_time_range = timestamp.type != THRIFT_STOP,
                               .max_time = thrift_integer(timestamp, 0),
                               .max_bytes = GATEWAY_MAX_REPLY_BYTES };
    while (list.count)
        parsed[read.column_count++] = store_column_parse(thrift_string(thrift_next(&list)));
    return read;
}

static struct store_read read_of_arguments(struct thrift_call *call)
{
    return read_of(call, call->arguments[call->method->columns],
                   call->arguments[call->method->timestamp]);
}

/* ---- Gets ---- */

static int get_cells(struct thrift_call *call, struct error *err)
{
    struct store_read read = read_of_arguments(call);
    int64_t versions = thrift_integer(call->arguments[call->method->versions], 1);
    if (versions < 1)
        return error_set(err, ERR_USAGE, "numVersions must be at least 1");
    read.versions = (uint32_t)MIN(versions, INT32_MAX);
    struct store_row row;
    int found =
        store_get(call->view, call->table, thrift_string(call->arguments[2]), &read, &row, err);
    TRY(found);
    thrift_cells_result(call->reply, row.cells, found ? row.count : 0);
    return 0;
}

/* Argument 2 is one row, or a list of them. */
static int get_rows(struct thrift_call *call, struct error *err)
{
    struct store_read read = read_of_arguments(call);
    struct thrift_list keys = thrift_list(call->arguments[2]);
    size_t mark = thrift_list_field(call->reply, 0, THRIFT_STRUCT, 0);
    size_t count = 0;
    while (keys.count) {
        TRY(gateway_check_reply(call->reply->size, err));
        struct store_row row;
        int found =
            store_get(call->view, call->table, thrift_string(thrift_next(&keys)), &read, &row, err);
        TRY(found);
        if (found)
            thrift_put_row(call->reply, &row, false);
        count += (size_t)found;
    }
    thrift_set_count(call->reply, mark, count);
    return 0;
}

/* ---- Scanners ---- */

static int start_scanner(struct thrift_call *call, struct store_range range,
                         const struct store_read *read, bool sorts_columns, struct error *err)
{
    struct scanner *scanner;
    TRY(scanner_open(call->gateway->store, call->table, range, read, &scanner, err));
    scanner->sorts_columns = sorts_columns;
    int id = scanners_add(call->gateway->scanners, scanner, call->request_bytes, err);
    TRY(id);
    thrift_integer_field(call->reply, THRIFT_I32, 0, id);
    return 0;
}

static int open_with_scan(struct thrift_call *call, struct error *err)
{
    struct thrift_struct scan = thrift_struct(call->arguments[2]);
    struct store_read read = read_of(call, scan.fields[COLUMNS], scan.fields[TIMESTAMP]);
    read.reversed = thrift_integer(scan.fields[REVERSED], false);
    read.batch = (size_t)MAX(thrift_integer(scan.fields[BATCH], 0), 0);
    struct slice filter = thrift_string(scan.fields[FILTER]);
    if (filter.size)
        TRY(store_filter_parse(filter, call->arena, &read.filter, err));
    struct store_range range = { .start = thrift_string(scan.fields[START]),
                                 .stop = thrift_string(scan.fields[STOP]) };
    return start_scanner(call, range, &read, thrift_integer(scan.fields[SORT_COLUMNS], false), err);
}

static int open_with_arguments(struct thrift_call *call, struct error *err)
{
    struct store_read read = read_of_arguments(call);
    struct store_range range = { thrift_string(call->arguments[2]),
                                 thrift_string(call->arguments[call->method->stop]),
                                 thrift_string(call->arguments[call->method->prefix]) };
    return start_scanner(call, range, &read, false, err);
}

static int write_scanned(struct buf *out, struct scanner *scanner, int64_t wanted,
                         struct error *err)
{
    size_t mark = thrift_list_field(out, 0, THRIFT_STRUCT, 0);
    int64_t count = 0;
    int rc = 0;
    for (; count < wanted && out->size < SCANNER_REPLY_BYTES; count++) {
        if ((rc = scanner_fill(scanner, err)) <= 0)
            break;
        thrift_put_row(out, &scanner->row, scanner->sorts_columns);
        scanner_consume(scanner, scanner->row.count);
    }
    thrift_set_count(out, mark, (size_t)count);
    return rc;
}

/* HBase calls an unknown scanner an illegal argument. */
static int as_illegal(int rc)
{
    return rc < 0 ? ERR_USAGE : rc;
}

static int read_scanner(struct thrift_call *call, struct error *err)
{
    int64_t id = thrift_integer(call->arguments[1], 0);
    struct scanner *scanner;
    TRY(as_illegal(scanners_borrow(call->gateway->scanners, id, &scanner, err)));
    int rc = write_scanned(call->reply, scanner, thrift_integer(call->arguments[2], 1), err);
    scanners_return(call->gateway->scanners, id, rc);
    return rc;
}

static int close_scanner(struct thrift_call *call, struct error *err)
{
    int64_t id = thrift_integer(call->arguments[1], 0);
    return as_illegal(scanners_remove(call->gateway->scanners, id, err));
}

const struct thrift_method thrift_read_methods[] = {
    { "getRowWithColumns", get_rows, THRIFT_READS, .columns = 3 },
    { "getRowWithColumnsTs", get_rows, THRIFT_READS, .columns = 3, .timestamp = 4 },
    { "getRowsWithColumns", get_rows, THRIFT_READS, .columns = 3 },
    { "getRowsWithColumnsTs", get_rows, THRIFT_READS, .columns = 3, .timestamp = 4 },
    { "getRow", get_rows, .flags = THRIFT_READS },
    { "getRowTs", get_rows, THRIFT_READS, .timestamp = 3 },
    { "getRows", get_rows, .flags = THRIFT_READS },
    { "getRowsTs", get_rows, THRIFT_READS, .timestamp = 3 },
    { "get", get_cells, THRIFT_READS, .columns = 3 },
    { "getVer", get_cells, THRIFT_READS, .columns = 3, .versions = 4 },
    { "getVerTs", get_cells, THRIFT_READS, .columns = 3, .timestamp = 4, .versions = 5 },
    { "scannerOpenWithScan", open_with_scan, .flags = 0 },
    { "scannerOpen", open_with_arguments, .columns = 3 },
    { "scannerOpenTs", open_with_arguments, .columns = 3, .timestamp = 4 },
    { "scannerOpenWithStop", open_with_arguments, .stop = 3, .columns = 4 },
    { "scannerOpenWithStopTs", open_with_arguments, .stop = 3, .columns = 4, .timestamp = 5 },
    { "scannerOpenWithPrefix", open_with_arguments, .prefix = 2, .columns = 3 },
    { "scannerGetList", read_scanner, .flags = THRIFT_THROWS_ILLEGAL },
    { "scannerGet", read_scanner, .flags = THRIFT_THROWS_ILLEGAL },
    { "scannerClose", close_scanner, .flags = THRIFT_THROWS_ILLEGAL },
    { 0 },
};
