/* A scan spends its time here. Base64 needs no escaping, so the JSON is written directly, and each
 * cell reserves its room once. */
#include "rest/cells.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "rest/base64.h"

enum { CELL_OVERHEAD_BYTES = 64 + DECIMAL_TEXT_BYTES };

#define PUT_LITERAL(at, text) ((char *)mempcpy(at, text, sizeof(text) - 1))

static size_t column_size(const struct store_cell *cell)
{
    return cell->family.size + 1 + cell->qualifier.size;
}

/* Encodes "family:qualifier", which is first put together at the end of the same room. */
static char *put_column(char *at, const struct store_cell *cell)
{
    size_t size = column_size(cell);
    char *name = at + base64_size(size) - size;
    memcpy(name, cell->family.data, cell->family.size);
    name[cell->family.size] = ':';
    if (cell->qualifier.size)
        memcpy(name + cell->family.size + 1, cell->qualifier.data, cell->qualifier.size);
    return base64_encode(at, slice_of(name, size));
}

static void put_cell(struct buf *out, const struct store_cell *cell, bool first)
{
    char *at = buf_reserve(out, base64_size(column_size(cell)) + base64_size(cell->value.size) +
                                    CELL_OVERHEAD_BYTES);
    if (!first)
        *at++ = ',';
    at = PUT_LITERAL(at, "{\"column\":\"");
    at = put_column(at, cell);
    at = PUT_LITERAL(at, "\",\"timestamp\":");
    at += decimal_print((struct decimal){ cell->timestamp, 0 }, at);
    at = PUT_LITERAL(at, ",\"$\":\"");
    at = base64_encode(at, cell->value);
    at = PUT_LITERAL(at, "\"}");
    out->size = (size_t)(at - out->data);
}

static void begin_row(struct cell_set *set, struct slice key)
{
    struct buf *out = &set->http->output.text;
    char *at = buf_reserve(out, base64_size(key.size) + CELL_OVERHEAD_BYTES);
    if (set->rows++) {
        at = PUT_LITERAL(at, "]},{\"key\":\"");
    } else {
        set->http->content_type = "application/json";
        at = PUT_LITERAL(at, "{\"Row\":[{\"key\":\"");
    }
    at = base64_encode(at, key);
    at = PUT_LITERAL(at, "\",\"Cell\":[");
    out->size = (size_t)(at - out->data);
}

int cell_set_add(struct cell_set *set, const struct store_row *row, struct error *err)
{
    struct query_output *output = &set->http->output;
    bool begins = !row->continued || !set->rows;
    if (begins)
        begin_row(set, row->key);
    for (size_t i = 0; i < row->count; i++) {
        put_cell(&output->text, &row->cells[i], begins && i == 0);
        if (output->text.size >= output->drain_bytes)
            TRY(http_flush(set->http, err));
    }
    return 0;
}

int cell_set_add_scanned(struct cell_set *set, struct scanner *scanner, int64_t most_rows,
                         int64_t most_cells, struct error *err)
{
    int rc = 0;
    while (most_cells > 0 && (rc = scanner_fill(scanner, err)) > 0) {
        struct store_row part = scanner->row;
        if (!part.continued && (int64_t)set->rows >= most_rows)
            break;
        part.count = MIN(part.count, (size_t)most_cells);
        most_cells -= (int64_t)part.count;
        scanner_consume(scanner, part.count);
        TRY(cell_set_add(set, &part, err));
    }
    return MIN(rc, 0);
}

void cell_set_finish(struct cell_set *set)
{
    if (!set->rows)
        set->http->content_type = "application/json";
    buf_add_text(&set->http->output.text, set->rows ? "]}]}" : "{\"Row\":[]}");
}

void rest_reply_value(struct rest_call *call, struct slice row, const struct store_cell *cell)
{
    enum { LONGEST_HEADERS = 4096 };
    if (row.size + column_size(cell) <= LONGEST_HEADERS) {
        char *key = arena_alloc(call->arena, base64_size(row.size) + 1);
        char *column = arena_alloc(call->arena, base64_size(column_size(cell)) + 1);
        *base64_encode(key, row) = *put_column(column, cell) = '\0';
        http_add_header(call->http, "X-Row", key);
        http_add_header(call->http, "X-Column", column);
    }
    http_add_header(call->http, "X-Timestamp",
                    arena_printf(call->arena, "%" PRId64, cell->timestamp));
    call->http->content_type = "application/octet-stream";
    buf_add(&call->http->output.text, cell->value);
}
