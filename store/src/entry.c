/* Entry:  flags u8 | [row string] | [timestamp varint] | qualifier string | value string */
#include "entry.h"

#include <inttypes.h>

enum { TYPE_MASK = 7, HAS_ROW = 8, HAS_TIMESTAMP = 16 };

void entry_write(struct buf *out, const struct entry *entry, bool starts_row,
                 int64_t previous_timestamp)
{
    bool has_timestamp = starts_row || entry->timestamp != previous_timestamp;
    write_u8(out, entry->type | (starts_row ? HAS_ROW : 0) | (has_timestamp ? HAS_TIMESTAMP : 0));
    if (starts_row)
        write_string(out, entry->row);
    if (has_timestamp)
        write_varint(out, (uint64_t)entry->timestamp);
    write_string(out, entry->qualifier);
    write_string(out, entry->value);
}

bool entry_read(struct reader *in, struct entry *entry)
{
    unsigned flags = read_u8(in), type = flags & TYPE_MASK;
    if (flags & HAS_ROW)
        entry->row = read_string(in);
    if (flags & HAS_TIMESTAMP)
        entry->timestamp = (int64_t)read_varint(in);
    entry->qualifier = read_string(in);
    entry->value = read_string(in);
    bool known = type <= STORE_DELETE_COLUMN || type == STORE_DELETE_FAMILY;
    entry->type = known ? type : STORE_PUT;
    in->overrun |= !known || entry->timestamp < 0 || entry->row.size == 0;
    return flags & HAS_ROW;
}

int entry_check_row(struct slice row, struct error *err)
{
    if (row.size == 0)
        return error_set(err, ERR_USAGE, "a row key must not be empty");
    if (row.size > STORE_MAX_ROW_BYTES)
        return error_set(err, ERR_LIMIT, "a row key of %zu bytes is over the limit of %d", row.size,
                         STORE_MAX_ROW_BYTES);
    return 0;
}

int entry_check_cell(const struct store_cell *cell, struct error *err)
{
    size_t bytes = cell->qualifier.size + cell->value.size;
    if (bytes > STORE_MAX_CELL_BYTES)
        return error_set(err, ERR_LIMIT, "a cell of %zu bytes is over the limit of %d MiB", bytes,
                         STORE_MAX_CELL_BYTES >> 20);
    if (cell->timestamp < 0)
        return error_set(err, ERR_USAGE, "timestamp %" PRId64 " is negative", cell->timestamp);
    return 0;
}
