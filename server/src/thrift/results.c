/* A scan spends its time here, so each cell reserves its room once and is written unchecked. */
#include "thrift/results.h"

#include "thrift/wire.h"

enum { CELL_OVERHEAD_BYTES = 32 };

static char *put_bytes(char *at, struct slice bytes)
{
    return bytes.size ? mempcpy(at, bytes.data, bytes.size) : at;
}

static char *put_size(char *at, size_t size)
{
    store_u32(at, htobe32((uint32_t)size));
    return at + 4;
}

static char *put_field(char *at, enum thrift_type type, uint8_t id)
{
    return mempcpy(at, (uint8_t[]){ type, 0, id }, 3);
}

/* TCell { 1: value, 2: timestamp } */
static char *put_cell(char *at, const struct store_cell *cell)
{
    at = put_field(at, THRIFT_STRING, 1);
    at = put_size(at, cell->value.size);
    at = put_bytes(at, cell->value);
    at = put_field(at, THRIFT_I64, 2);
    store_u64(at, htobe64((uint64_t)cell->timestamp));
    at[8] = THRIFT_STOP;
    return at + 9;
}

/* An entry of the map from names to cells, or TColumn { 1: name, 2: cell }. */
static void put_column(struct buf *out, const struct store_cell *cell, bool as_struct)
{
    size_t name_size = cell->family.size + 1 + cell->qualifier.size;
    char *at = buf_reserve(out, name_size + cell->value.size + CELL_OVERHEAD_BYTES);
    if (as_struct)
        at = put_field(at, THRIFT_STRING, 1);
    at = put_size(at, name_size);
    at = put_bytes(at, cell->family);
    *at++ = ':';
    at = put_bytes(at, cell->qualifier);
    if (as_struct)
        at = put_field(at, THRIFT_STRUCT, 2);
    at = put_cell(at, cell);
    if (as_struct)
        *at++ = THRIFT_STOP;
    out->size = (size_t)(at - out->data);
}

void thrift_put_row(struct buf *out, const struct store_row *row, bool sorted)
{
    thrift_string_field(out, 1, row->key);
    if (sorted)
        thrift_list_field(out, 3, THRIFT_STRUCT, row->count);
    else
        thrift_map_field(out, 2, row->count);
    for (size_t i = 0; i < row->count; i++)
        put_column(out, &row->cells[i], sorted);
    thrift_put_stop(out);
}

void thrift_cells_result(struct buf *out, const struct store_cell *cells, size_t count)
{
    thrift_list_field(out, 0, THRIFT_STRUCT, count);
    for (size_t i = 0; i < count; i++) {
        char *at = buf_reserve(out, cells[i].value.size + CELL_OVERHEAD_BYTES);
        out->size = (size_t)(put_cell(at, &cells[i]) - out->data);
    }
}
