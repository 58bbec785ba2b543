/* Bulk loads: many processes write sorted files, and one commit publishes them all.
 *
 *   coordinator   store_bulk_begin, and send the ticket to the others
 *   anyone        store_bulk_writer_new, store_bulk_add..., store_bulk_writer_finish, send receipt
 *   coordinator   store_bulk_commit with the receipts, then store_bulk_close
 *
 * No lock is held meanwhile. If the coordinator dies, a later commit removes the load's files. */
#ifndef STORE_BULK_H
#define STORE_BULK_H

#include "base/buf.h"
#include "store/batch.h"
#include "store/schema.h"

struct store_bulk;
struct store_bulk_writer;

/* Plain data, to be copied to other processes. */
struct store_bulk_ticket {
    uint64_t id;
    int64_t timestamp; /* of every batch, and of cells at STORE_NOW */
};

int store_bulk_begin(struct store *store, struct store_bulk **out, struct store_bulk_ticket *ticket,
                     struct error *err);

/* Ends the load. Unless it was committed, this removes its files. Accepts NULL. */
void store_bulk_close(struct store_bulk *bulk);

/* A writer makes one file for each table and family that it is given rows for. Rows must ascend
 * within each, from call to call, or the call fails with ERR_USAGE. Use one writer for each range
 * of keys; in a table that was empty, the large ones become its regions. */
struct store_bulk_writer *store_bulk_writer_new(struct store *store,
                                                struct store_bulk_ticket ticket);

enum store_bulk_mode {
    STORE_BULK_MERGE,   /* cells are puts, and a row without any is ignored */
    STORE_BULK_REPLACE, /* each row hides all that the family held for it before this load */
};

/* Borrows nothing after it returns. Batches of only decimals and key parts take the fast path. */
int store_bulk_add(struct store_bulk_writer *writer, const char *table, const char *family,
                   const struct store_batch *batch, enum store_bulk_mode mode, struct error *err);

/* Adds one put. Within a row and family, qualifiers must ascend, and within a column timestamps
 * descend. Of cells with the same timestamp the first stands. */
int store_bulk_add_cell(struct store_bulk_writer *writer, const char *table, struct slice row,
                        const struct store_cell *cell, struct error *err);

/* Completes and syncs the files, and appends their description to `receipts`. Receipts may be
 * joined end to end; where files overlap, the later one counts as written later. */
int store_bulk_writer_finish(struct store_bulk_writer *writer, struct buf *receipts,
                             struct error *err);
/* The same in two steps, so that another thread can wait for the disk. Receipts must not be
 * committed until the sync has succeeded. */
int store_bulk_writer_seal(struct store_bulk_writer *writer, struct buf *receipts,
                           struct error *err);
int store_bulk_writer_sync(struct store_bulk_writer *writer, struct error *err);
void store_bulk_writer_free(struct store_bulk_writer *writer); /* accepts NULL */

struct store_bulk_table {
    struct store_table schema; /* used if the table does not exist */
    bool truncate;             /* drop all that it held */
};

struct store_bulk_commit {
    struct slice receipts;
    const struct store_bulk_table *tables; /* need not name tables that exist and are kept */
    size_t table_count;
    bool privileged; /* may write to READONLY tables */
};

/* Publishes everything at once, then compacts and splits where that is due. */
int store_bulk_commit(struct store_bulk *bulk, const struct store_bulk_commit *commit,
                      struct error *err);

#endif
