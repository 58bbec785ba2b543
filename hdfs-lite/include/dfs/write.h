/* Writing files, from one process or from many at once.
 *
 *     each process:  dfs_writer_open, dfs_writer_append..., dfs_writer_flush -> a receipt
 *     one process:   dfs_drafts_receive for each receipt, dfs_drafts_find for each file,
 *                    then dfs_edit_begin, dfs_edit_add..., dfs_edit_commit
 *     each process:  dfs_writer_close, once the commit is over
 *
 * Until the commit a file is a draft, known by a name that its writers agree on. The name is also
 * stored beside the chunks, as a hint to people who open a container, so a path serves well. */
#ifndef DFS_WRITE_H
#define DFS_WRITE_H

#include "dfs/dfs.h"

struct dfs_writer;

struct dfs_writer_options {
    int level;                /* zstd's, from 1 to 19; default: a mode over twice as fast */
    uint64_t container_bytes; /* a container is closed past this size; default 128 MiB */
};

/* Fails, as a writer would, unless this node has a data folder and enough are in reach for all the
 * replicas. It goes by the folders as they were last seen. */
int dfs_can_write(const struct dfs *dfs, struct error *err);

/* `options` may be NULL. */
int dfs_writer_open(struct dfs *dfs, const struct dfs_writer_options *options,
                    struct dfs_writer **out, struct error *err);

/* Stores chunk `index` of the draft `name`; any chunks of any drafts, in any order. `bytes` has
 * DFS_CHUNK_BYTES, but for the `last` chunk, which may have fewer or none. After a failure the
 * writer can only be closed. */
int dfs_writer_append(struct dfs_writer *writer, const char *name, uint64_t index,
                      struct slice bytes, bool last, struct error *err);

/* Makes all that was appended since the last flush durable on every replica, and adds its receipt
 * to `receipt`. Receipts may be concatenated. */
int dfs_writer_flush(struct dfs_writer *writer, struct buf *receipt, struct error *err);

/* Frees the writer, which may be NULL, and removes whatever of its work no commit has taken: so
 * this is also how to abort. What a killed writer leaves is removed by a later one. */
void dfs_writer_close(struct dfs_writer *writer);

/* Cuts a draft that is written from start to end into chunks. Set `writer` and `name`, and zero
 * the rest. */
struct dfs_stream {
    struct dfs_writer *writer;
    const char *name;
    uint64_t next_chunk;
    struct buf pending;
};

int dfs_stream_write(struct dfs_stream *stream, struct slice bytes, struct error *err);
/* Ends the draft unless `rc` is a failure, and releases the stream. Returns the first failure. */
int dfs_stream_close_after(struct dfs_stream *stream, int rc, struct error *err);

/* Files put together from receipts. */
struct dfs_drafts;

struct dfs_drafts *dfs_drafts_new(void);
void dfs_drafts_free(struct dfs_drafts *drafts);

/* Copies what it needs from `receipts`. A chunk may come twice, if with the same bytes. */
int dfs_drafts_receive(struct dfs_drafts *drafts, struct slice receipts, struct error *err);

/* Gives the draft `name`, with its size and content hash, or fails if any of its chunks has not
 * been received. `out` borrows from `drafts`. */
int dfs_drafts_find(struct dfs_drafts *drafts, const char *name, struct dfs_file *out,
                    struct error *err);

#endif
