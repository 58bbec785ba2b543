/* The entries of the current log, of all families, sorted in memory. One thread adds while any
 * number read without locks. Entries are numbered from 1 as they are added, and a reader sees only
 * those up to a number of its choosing. */
#ifndef STORE_MEMSTORE_H
#define STORE_MEMSTORE_H

#include "read/cursor.h"

struct memstore;

struct memstore *memstore_new(void);
struct memstore *memstore_share(struct memstore *memstore);
void memstore_close(struct memstore *memstore); /* accepts NULL */

/* For the thread that adds. */
void memstore_add(struct memstore *memstore, uint64_t family_id, const struct entry *entry);
uint64_t memstore_count(const struct memstore *memstore);
size_t memstore_bytes(const struct memstore *memstore);

struct memstore_cursor {
    struct cursor cursor;
    struct memstore *memstore;
    uint64_t family_id, visible_count;
    const struct memstore_node *row_node, *node;
};

void memstore_cursor_init(struct memstore_cursor *cursor, struct memstore *memstore,
                          uint64_t family_id, uint64_t visible_count);

#endif
