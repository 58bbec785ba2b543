#include "gateway/gateway.h"

#include <inttypes.h>

#include "base/buf.h"

int gateway_check_writable(const struct gateway *gateway, struct error *err)
{
    if (gateway->allow_writes)
        return 0;
    return error_set(err, ERR_REFUSED,
                     "This server is read-only. To change tables, start it with --allow-writes");
}

int gateway_check_reply(size_t bytes, struct error *err)
{
    if (bytes <= GATEWAY_MAX_REPLY_BYTES)
        return 0;
    return error_set(err, ERR_LIMIT,
                     "The reply is past the limit of %d MiB; ask for less at a time",
                     GATEWAY_MAX_REPLY_BYTES >> 20);
}

int gateway_table_name(struct slice name, struct arena *arena, const char **out, struct error *err)
{
    *out = arena_copy(arena, name).data;
    if (strlen(*out) != name.size)
        return error_set(err, ERR_USAGE, "A table's name cannot hold a NUL byte");
    return 0;
}

struct slice gateway_region_name(const char *table, const struct store_region *region,
                                 struct arena *arena)
{
    struct buf start = { 0 };
    store_escape(&start, region->start);
    char *name = arena_printf(arena, "%s,%s,%" PRIu64, table, buf_text(&start), region->id);
    buf_release(&start);
    return slice_from(name);
}

int gateway_delete_marker(struct store_column column, int64_t timestamp, struct store_cell *out,
                          struct error *err)
{
    /* To the store, no family means every family. */
    if (!column.family.size)
        return error_set(err, ERR_USAGE, "The column to delete names no family");
    *out = (struct store_cell){ column.family, column.qualifier, .timestamp = timestamp,
                                .type = column.whole_family ? STORE_DELETE_FAMILY
                                                            : STORE_DELETE_COLUMN };
    return 0;
}
