/* A wide-column store with HBase's data model, kept in one folder and shared by any number of
 * processes. This header opens it and includes the rest:
 *
 *   schema.h   tables, regions and snapshots      batch.h    typed rows, for speed
 *   read.h     gets and scans of cells            bulk.h     loading sorted files in one commit
 *   write.h    mutations and counters             inspect.h  verifying and dumping files
 *
 * A failing call returns a negative `enum error_code` and fills `err`. A change is on disk before
 * its call returns. One that fails with ERR_IO may have happened, but never in part; any other
 * failure has changed nothing. A `struct store` may be used by many threads at once; every other
 * handle by one thread at a time. Close scans before their view, and views before their store. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/vfs.h"
#include "store/batch.h"
#include "store/bulk.h"
#include "store/inspect.h"
#include "store/read.h"
#include "store/schema.h"
#include "store/write.h"

/* Zero means the default. */
struct store_options {
    struct vfs *fs;          /* the system's files */
    size_t memstore_bytes;   /* flush once recent writes take this much memory: 32 MiB */
    uint64_t region_bytes;   /* split a region larger than this: 256 MiB */
    uint32_t block_bytes;    /* of a block in the general layout: 4 KiB */
    uint32_t block_rows;     /* of a packed block: STORE_BATCH_ROWS, which is also the most */
    int64_t (*now_ms)(void); /* the clock for timestamps and TTL: the system's */

    /* For a short-lived process that reads a little: map each file only when it is read, instead of
     * all when a view is opened. Nobody waits for it, but no file is removed until it closes. */
    bool brief;
};

/* Touches no file: a folder that does not exist reads as a store without tables, and the first
 * write creates it. Reading needs no write permission. `options` may be NULL. */
struct store *store_open(const char *folder, const struct store_options *options);

/* Accepts NULL. Flushes a long log that this handle wrote, so the next process starts quickly. */
void store_close(struct store *store);

/* A view is the whole store at one moment: all that any process had committed when it was opened,
 * and nothing later. It takes no lock, and costs a few microseconds if nothing has changed. */
int store_view_open(struct store *store, struct store_view **out, struct error *err);
void store_view_close(struct store_view *view); /* accepts NULL */

/* Makes every writer wait, so that views which several processes open meanwhile are of one moment.
 * It needs write permission. If it succeeds, resume soon, and commit nothing in between. */
int store_pause_commits(struct store *store, struct error *err);
void store_resume_commits(struct store *store);

/* Returns 1 if anything has been committed since the view was opened, or 0. */
int store_view_is_stale(struct store_view *view, struct error *err);

/* Grows with every commit. Views with equal numbers hold the same data, which suits an ETag. */
uint64_t store_view_sequence(const struct store_view *view);

#endif
