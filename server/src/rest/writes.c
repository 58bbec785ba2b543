/* Puts, deletes, and the atomic updates that ?check= asks for. */
#include <endian.h>

#include "base/decimal.h"
#include "rest/cells.h"
#include "rest/json.h"

struct row {
    struct slice key;
    struct store_cell *cells;
    size_t count;
};

/* A request's body, with what it leaves out taken from the path. */
struct body {
    struct arena *arena;
    struct row_path path;
    bool deletes; /* so a cell may be a bare family, which makes it a marker, and lack a value */
    struct row *rows;
    size_t row_count;
};

/* ---- Reading the body ---- */

/* Fills in the cell's column: `name` if that is given, or else the path's at `place`. */
static int set_column(const struct body *body, struct slice name, size_t place,
                      struct store_cell *cell, struct error *err)
{
    if (!name.data && place >= body->path.read.column_count)
        return error_set(err, ERR_USAGE, "A cell has no column");
    struct store_column column =
        name.data ? store_column_parse(name) : body->path.read.columns[place];
    if (column.whole_family && body->deletes)
        return gateway_delete_marker(column, STORE_NOW, cell, err);
    if (column.whole_family)
        return error_set(err, ERR_USAGE, "A cell's column must be family:qualifier");
    cell->family = column.family;
    cell->qualifier = column.qualifier;
    return 0;
}

static int read_cell(const struct body *body, const json_t *object, size_t place,
                     struct store_cell *cell, struct error *err)
{
    struct slice name = { 0 };
    *cell = (struct store_cell){ .timestamp = body->path.timestamp };
    TRY(json_get_bytes(MEMBER(object, "column"), body->arena, &name, err));
    TRY(json_get_bytes(MEMBER(object, "$"), body->arena, &cell->value, err));
    TRY(json_get_number(MEMBER(object, "timestamp"), &cell->timestamp, err));
    if (!cell->value.data && !body->deletes)
        return error_set(err, ERR_USAGE, "A cell has no value, \"$\"");
    return set_column(body, name, place, cell, err);
}

static int read_row(const struct body *body, const json_t *object, struct row *row,
                    struct error *err)
{
    const json_t *cells = json_object_get(object, "Cell");
    row->key = body->path.key;
    row->count = json_item_count(cells);
    row->cells = ARENA_ARRAY(body->arena, struct store_cell, row->count);
    if (!row->count)
        return error_set(err, ERR_USAGE, "A row has no \"Cell\"");
    for (size_t i = 0; i < row->count; i++)
        TRY(read_cell(body, json_item(cells, i), i, &row->cells[i], err));
    return json_get_bytes(MEMBER(object, "key"), body->arena, &row->key, err);
}

static int read_cell_set(const json_t *root, void *context, struct error *err)
{
    struct body *body = context;
    const json_t *rows = json_object_get(root, "Row");
    if (!rows)
        return error_set(err, ERR_USAGE, "The body has no \"Row\"");
    body->row_count = json_item_count(rows);
    body->rows = ARENA_ARRAY(body->arena, struct row, body->row_count);
    for (size_t i = 0; i < body->row_count; i++)
        TRY(read_row(body, json_item(rows, i), &body->rows[i], err));
    return 0;
}

static struct slice header_or(const struct rest_call *call, const char *name, struct slice fallback)
{
    const char *value = http_header(call->http, name);
    return value ? slice_from(value) : fallback;
}

static int read_octet_stream(const struct rest_call *call, struct body *body, struct error *err)
{
    struct store_cell *cell = ARENA_ARRAY(call->arena, struct store_cell, 1);
    *cell = (struct store_cell){ .value = call->http->body, .timestamp = body->path.timestamp };
    body->rows = ARENA_ARRAY(call->arena, struct row, 1);
    body->rows[0] = (struct row){ header_or(call, "X-Row", body->path.key), cell, 1 };
    body->row_count = 1;
    const char *timestamp = http_header(call->http, "X-Timestamp");
    if (timestamp)
        TRY(rest_parse_number(slice_from(timestamp), "X-Timestamp", &cell->timestamp, err));
    return set_column(body, header_or(call, "X-Column", (struct slice){ 0 }), 0, cell, err);
}

/* ---- Writing ---- */

static int put(struct rest_call *call, const struct body *body, struct error *err)
{
    struct store_mutation *mutations =
        ARENA_ARRAY(call->arena, struct store_mutation, body->row_count);
    for (size_t i = 0; i < body->row_count; i++)
        mutations[i] =
            (struct store_mutation){ body->rows[i].key, body->rows[i].cells, body->rows[i].count };
    return store_mutate(call->gateway->store, call->table, mutations, body->row_count, err);
}

/* The row's first `count` cells are the change. */
static int check_and_mutate(struct rest_call *call, const struct row *row, size_t count,
                            struct store_cell expected, struct error *err)
{
    struct store_condition condition = { expected.family, expected.qualifier, expected.value };
    struct store_mutation mutation = { row->key, row->cells, count };
    int done =
        store_check_and_mutate(call->gateway->store, call->table, &condition, &mutation, err);
    TRY(done);
    call->http->status = done ? 200 : 304;
    return 0;
}

static int check_and_put(struct rest_call *call, const struct row *row, struct error *err)
{
    if (row->count < 2)
        return error_set(err, ERR_USAGE, "check=put needs the new cells, then the expected one");
    return check_and_mutate(call, row, row->count - 1, row->cells[row->count - 1], err);
}

/* The cells before the expected one lose their newest version. Alone, it loses all its versions. */
static int check_and_delete(struct rest_call *call, const struct row *row, struct error *err)
{
    struct store_cell expected = row->cells[row->count - 1];
    if (expected.type != STORE_PUT)
        return error_set(err, ERR_USAGE, "The column to check must be family:qualifier");
    bool alone = row->count == 1;
    size_t count = alone ? 1 : row->count - 1;
    for (struct store_cell *cell = row->cells; cell < row->cells + count; cell++)
        if (cell->type == STORE_PUT)
            *cell = (struct store_cell){ cell->family, cell->qualifier, .timestamp = STORE_NOW,
                                         .type = alone ? STORE_DELETE_COLUMN : STORE_DELETE };
    return check_and_mutate(call, row, count, expected, err);
}

static int update(struct rest_call *call, const struct row *row, enum store_update how,
                  struct error *err)
{
    TRY(store_update(call->gateway->store, call->table, row->key, how, row->cells, row->count,
                     call->arena, err));
    struct cell_set set = { .http = call->http };
    TRY(cell_set_add(&set, &(struct store_row){ row->key, row->cells, .count = row->count }, err));
    cell_set_finish(&set);
    return 0;
}

static int increment(struct rest_call *call, const struct row *row, struct error *err)
{
    for (struct store_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        int64_t amount;
        if (!integer_parse(slice_trim(cell->value), &amount))
            return error_set(err, ERR_USAGE, "An increment must be a whole number, as text");
        uint64_t bytes = htobe64((uint64_t)amount);
        cell->value = arena_copy(call->arena, slice_of(&bytes, sizeof bytes));
    }
    return update(call, row, STORE_ADD, err);
}

int rest_put_rows(struct rest_call *call, struct error *err)
{
    struct slice check = rest_parameter(call, "check");
    struct body body = { call->arena, .deletes = slice_equal(check, SLICE("delete")) };
    TRY(rest_parse_row_path(call, &body.path, err));
    TRY(call->sends_bytes ? read_octet_stream(call, &body, err)
                          : json_read(call->http->body, read_cell_set, &body, err));
    if (!check.data)
        return put(call, &body, err);
    if (body.row_count != 1)
        return error_set(err, ERR_USAGE, "With check=, the body must have exactly one row");
    if (body.deletes)
        return check_and_delete(call, body.rows, err);
    if (slice_equal(check, SLICE("put")))
        return check_and_put(call, body.rows, err);
    if (slice_equal(check, SLICE("append")))
        return update(call, body.rows, STORE_APPEND, err);
    if (slice_equal(check, SLICE("increment")))
        return increment(call, body.rows, err);
    return error_set(err, ERR_USAGE, "check must be put, delete, append or increment");
}

int rest_delete_row(struct rest_call *call, struct error *err)
{
    struct row_path path;
    TRY(rest_parse_row_path(call, &path, err));
    if (path.is_range || path.has_two_times)
        return error_set(err, ERR_USAGE,
                         "DELETE takes one row and at most one timestamp; write a "
                         "key's , as %%2C and its final * as %%2A");
    size_t count = path.read.column_count;
    struct store_cell *markers = ARENA_ARRAY(call->arena, struct store_cell, count + 1);
    markers[0] = (struct store_cell){ .timestamp = path.timestamp, .type = STORE_DELETE_FAMILY };
    for (size_t i = 0; i < count; i++)
        TRY(gateway_delete_marker(path.read.columns[i], path.timestamp, &markers[i], err));
    struct store_mutation mutation = { path.key, markers, count ? count : 1 };
    return store_mutate(call->gateway->store, call->table, &mutation, 1, err);
}
