/* What the REST and Thrift gateways share. Any thread may use it. */
#ifndef SERVER_GATEWAY_H
#define SERVER_GATEWAY_H

#include "base/arena.h"
#include "store/store.h"

/* Where regions are said to live. */
#define GATEWAY_SERVER_NAME "isobar"

/* Of a reply, or of a row, that is held in memory. */
enum { GATEWAY_MAX_REPLY_BYTES = 64 << 20 };

struct gateway {
    struct store *store;
    struct scanners *scanners;
    bool allow_writes;
};

/* To be called before any change. */
int gateway_check_writable(const struct gateway *gateway, struct error *err);

/* To be called before adding to a reply that is held in memory. */
int gateway_check_reply(size_t bytes, struct error *err);

int gateway_table_name(struct slice name, struct arena *arena, const char **out, struct error *err);
struct slice gateway_region_name(const char *table, const struct store_region *region,
                                 struct arena *arena);

/* The marker that deletes a column, or a whole family, up to `timestamp`. */
int gateway_delete_marker(struct store_column column, int64_t timestamp, struct store_cell *out,
                          struct error *err);

#endif
