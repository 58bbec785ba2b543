/* Gets, multigets and stateless scans. They take the same query parameters. */
#include "base/memory.h"
#include "rest/cells.h"

static bool is_column_parameter(const struct http_field *field)
{
    return slice_equal(field->name, SLICE("column")) || slice_equal(field->name, SLICE("c"));
}

/* Each `column` parameter is a list. They join the columns of the path. */
static void add_columns(const struct rest_call *call, struct store_read *read)
{
    const struct http_request *http = call->http;
    size_t most = read->column_count;
    for (size_t i = 0; i < http->query_count; i++)
        most += is_column_parameter(&http->query[i]) ? http->query[i].value.size : 0;
    struct store_column *columns = ARENA_ARRAY(call->arena, struct store_column, most);
    for (size_t i = 0; i < read->column_count; i++)
        columns[i] = read->columns[i];
    read->columns = columns;
    for (size_t i = 0; i < http->query_count; i++) {
        struct slice list = http->query[i].value;
        while (is_column_parameter(&http->query[i]) && list.size)
            columns[read->column_count++] = store_column_parse(slice_cut(&list, ','));
    }
}

static int read_parameters(const struct rest_call *call, struct store_read *read, struct error *err)
{
    int64_t versions = 1;
    TRY(rest_number_parameter(call, "v", &versions, err));
    TRY(rest_number_parameter(call, "maxversions", &versions, err));
    TRY(rest_number_parameter(call, "starttime", &read->min_time, err));
    TRY(rest_number_parameter(call, "endtime", &read->max_time, err));
    read->versions = (uint32_t)MIN(versions, UINT32_MAX);
    read->has_time_range = read->min_time > 0 || read->max_time < INT64_MAX;
    read->max_bytes = GATEWAY_MAX_REPLY_BYTES;
    add_columns(call, read);
    struct slice filter = rest_parameter(call, "filter");
    return filter.size ? rest_parse_filter(filter, call->arena, &read->filter, err) : 0;
}

static int not_found(struct error *err)
{
    return error_set(err, ERR_NOT_FOUND, "Not found");
}

static int get_row(struct rest_call *call, const struct row_path *path, struct error *err)
{
    struct store_row row;
    int found = store_get(call->view, call->table, path->key, &path->read, &row, err);
    TRY(found);
    if (!found)
        return not_found(err);
    if (call->wants_bytes) {
        if (row.count > 1 && (path->read.column_count != 1 || path->read.columns->whole_family))
            return error_set(err, ERR_USAGE, "An octet-stream holds one value, so name one column");
        rest_reply_value(call, row.key, row.cells);
        return 0;
    }
    struct cell_set set = { .http = call->http };
    TRY(cell_set_add(&set, &row, err));
    cell_set_finish(&set);
    return 0;
}

static int read_scan_parameters(const struct rest_call *call, struct row_path *path,
                                struct error *err)
{
    struct slice start = rest_parameter(call, "startrow");
    struct slice stop = rest_parameter(call, "endrow");
    struct slice reversed = rest_parameter(call, "reversed");
    if (start.data)
        path->range.start = start;
    if (stop.data)
        path->range.stop = stop;
    if (reversed.data)
        TRY(rest_parse_flag(reversed, "reversed", &path->read.reversed, err));
    int64_t limit = 0;
    TRY(rest_number_parameter(call, "limit", &limit, err));
    path->read.limit = (uint64_t)limit;
    path->read.batch = STORE_PART_CELLS;
    path->read.max_bytes = STORE_PART_BYTES;
    return 0;
}

static int scan_rows(struct rest_call *call, struct row_path *path, struct error *err)
{
    if (call->wants_bytes)
        return error_set(err, ERR_USAGE, "An octet-stream holds one value, so name one row");
    TRY(read_scan_parameters(call, path, err));
    struct scanner scanner = { 0 };
    TRY(store_scan_open(call->view, call->table, path->range, &path->read, &scanner.scan, err));
    struct cell_set set = { .http = call->http };
    int rc = cell_set_add_scanned(&set, &scanner, INT64_MAX, INT64_MAX, err);
    store_scan_close(scanner.scan);
    TRY(rc);

    /* To HBase, a path that ends in a star is a scan, which may be empty. The others are gets. */
    if (!set.rows && (call->segments[2].size || !path->range.prefix.data))
        return not_found(err);
    cell_set_finish(&set);
    return 0;
}

int rest_get_rows(struct rest_call *call, struct error *err)
{
    struct row_path path;
    TRY(rest_parse_row_path(call, &path, err));
    TRY(read_parameters(call, &path.read, err));
    if ((path.is_range || path.read.filter) && http_needs_thread(call->http))
        return 0;
    return path.is_range ? scan_rows(call, &path, err) : get_row(call, &path, err);
}

int rest_multiget(struct rest_call *call, struct error *err)
{
    struct store_read read = { .max_time = INT64_MAX };
    TRY(read_parameters(call, &read, err));
    if (read.filter && http_needs_thread(call->http))
        return 0;
    struct cell_set set = { .http = call->http };
    for (size_t i = 0; i < call->http->query_count; i++) {
        const struct http_field *field = &call->http->query[i];
        if (!slice_equal(field->name, SLICE("row")))
            continue;
        struct store_row row;
        int found = store_get(call->view, call->table, field->value, &read, &row, err);
        TRY(found > 0 ? cell_set_add(&set, &row, err) : found);
    }
    if (!set.rows)
        return not_found(err);
    cell_set_finish(&set);
    return 0;
}
