/* Scanners: opened by one request, and read by those that follow. */
#include "base/decimal.h"
#include "base/memory.h"
#include "rest/cells.h"
#include "rest/json.h"

struct specification {
    struct arena *arena;
    struct store_range range;
    struct store_read read;
    int64_t batch;
};

static int read_columns(const json_t *list, struct specification *spec, struct error *err)
{
    size_t count = json_item_count(list);
    struct store_column *columns = ARENA_ARRAY(spec->arena, struct store_column, count);
    for (size_t i = 0; i < count; i++) {
        struct slice name = { 0 };
        TRY(json_get_bytes(json_item(list, i), "column", spec->arena, &name, err));
        columns[i] = store_column_parse(name);
    }
    spec->read.columns = columns;
    spec->read.column_count = count;
    return 0;
}

static int read_specification(const json_t *root, void *context, struct error *err)
{
    struct specification *spec = context;
    struct store_read *read = &spec->read;
    int64_t versions = UINT32_MAX;
    int64_t limit = 0;
    struct slice filter = { 0 };
    TRY(json_get_bytes(MEMBER(root, "startRow"), spec->arena, &spec->range.start, err));
    TRY(json_get_bytes(MEMBER(root, "endRow"), spec->arena, &spec->range.stop, err));
    TRY(json_get_number(MEMBER(root, "startTime"), &read->min_time, err));
    TRY(json_get_number(MEMBER(root, "endTime"), &read->max_time, err));
    TRY(json_get_number(MEMBER(root, "maxVersions"), &versions, err));
    TRY(json_get_number(MEMBER(root, "batch"), &spec->batch, err));
    TRY(json_get_number(MEMBER(root, "limit"), &limit, err));
    TRY(json_get_flag(MEMBER(root, "reversed"), &read->reversed, err));
    TRY(json_get_text(MEMBER(root, "filter"), spec->arena, &filter, err));
    TRY(read_columns(json_object_get(root, "column"), spec, err));
    read->has_time_range = read->min_time > 0 || read->max_time < INT64_MAX;
    read->versions = (uint32_t)MIN(versions, UINT32_MAX);
    read->limit = (uint64_t)limit;
    return filter.size ? rest_parse_filter(filter, spec->arena, &read->filter, err) : 0;
}

int rest_open_scanner(struct rest_call *call, struct error *err)
{
    struct specification spec = { call->arena, .read = { .max_time = INT64_MAX,
                                                         .batch = STORE_PART_CELLS,
                                                         .max_bytes = STORE_PART_BYTES } };
    TRY(json_read(call->http->body, read_specification, &spec, err));
    struct scanner *scanner;
    TRY(scanner_open(call->gateway->store, call->table, spec.range, &spec.read, &scanner, err));
    scanner->cells_a_reply = spec.batch ? spec.batch : INT64_MAX;
    int id = scanners_add(call->gateway->scanners, scanner, call->http->body.size, err);
    call->http->status = id < 0 ? 503 : 201;
    TRY(id);

    const char *host = http_header(call->http, "Host");
    http_add_header(call->http, "Location",
                    arena_printf(call->arena, "%s%s/%.*s/scanner/%d", host ? "http://" : "",
                                 host ? host : "", SLICE_ARGS(call->segments[0]), id));
    return 0;
}

/* A malformed number is as unknown as any other. */
static int64_t scanner_id(const struct rest_call *call)
{
    int64_t id;
    return integer_parse(call->segments[2], &id) ? id : 0;
}

static int reply_next_value(struct rest_call *call, struct scanner *scanner, struct error *err)
{
    int found = scanner_fill(scanner, err);
    TRY(found);
    if (found) {
        rest_reply_value(call, scanner->row.key, scanner->row.cells);
        scanner_consume(scanner, 1);
    } else {
        call->http->status = 204;
    }
    return 0;
}

/* Zero sets no limit on rows, and leaves the one on cells to the scanner. */
static int reply_next_cells(struct rest_call *call, struct scanner *scanner, int64_t rows,
                            int64_t cells, struct error *err)
{
    struct cell_set set = { .http = call->http };
    TRY(cell_set_add_scanned(&set, scanner, rows ? rows : INT64_MAX,
                             cells ? cells : scanner->cells_a_reply, err));
    if (set.rows)
        cell_set_finish(&set);
    else
        call->http->status = 204;
    return 0;
}

int rest_read_scanner(struct rest_call *call, struct error *err)
{
    int64_t rows = 0;
    int64_t cells = 0;
    TRY(rest_number_parameter(call, "n", &rows, err));
    TRY(rest_number_parameter(call, "c", &cells, err));
    struct scanner *scanner;
    int rc = scanners_borrow(call->gateway->scanners, scanner_id(call), &scanner, err);
    if (rc == SCANNER_EXPIRED)
        call->http->status = 410;
    TRY(rc);
    if (strcmp(call->http->method, "HEAD") != 0)
        rc = call->wants_bytes ? reply_next_value(call, scanner, err)
                               : reply_next_cells(call, scanner, rows, cells, err);
    scanners_return(call->gateway->scanners, scanner_id(call), rc);
    return rc;
}

int rest_close_scanner(struct rest_call *call, struct error *err)
{
    return scanners_remove(call->gateway->scanners, scanner_id(call), err);
}
