/* A file with a chunk in a doomed container is drafted anew: such chunks are written again, and a
 * receipt vouches for the others where they lie. */
#include "rewrite.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dfs/read.h"
#include "drafts.h"

/* Less than this is not worth a rewrite, and may just be HDF5's own. */
enum { MIN_WASTE_BYTES = 1 << 20, ROW_OVERHEAD_BYTES = 256 };

bool *dfs_find_sparse_containers(const struct catalog *catalog, struct arena *arena)
{
    uint64_t *used = arena_calloc(arena, catalog->container_count, sizeof *used);
    for (size_t f = 0; f < catalog->files.count; f++) {
        const struct dfs_file *file = catalog->files.items[f];
        for (uint64_t i = 0; i < dfs_chunk_count(file->size_bytes); i++)
            used[dfs_chunk_home(catalog, file, i)] +=
                dfs_file_chunk(file, i).stored_bytes + ROW_OVERHEAD_BYTES;
    }
    bool *sparse = ARENA_ARRAY(arena, bool, catalog->container_count);
    for (size_t i = 0; i < catalog->container_count; i++)
        sparse[i] = catalog->containers[i].size_bytes > used[i] + MAX(used[i], MIN_WASTE_BYTES);
    return sparse;
}

struct rewrite {
    const struct catalog *catalog;
    const bool *doomed;
    struct dfs_reader *reader;
    struct dfs_writer *writer;
    struct dfs_drafts *drafts;
    struct buf receipt, bytes;
};

static bool is_affected(const struct rewrite *rewrite, const struct dfs_file *file)
{
    for (uint64_t i = 0; i < dfs_chunk_count(file->size_bytes); i++)
        if (rewrite->doomed[dfs_chunk_home(rewrite->catalog, file, i)])
            return true;
    return false;
}

static int draft_file(struct rewrite *rewrite, const struct dfs_file *file, struct error *err)
{
    char *bytes = buf_reserve(&rewrite->bytes, DFS_CHUNK_BYTES);
    uint64_t count = dfs_chunk_count(file->size_bytes);
    for (uint64_t i = 0; i < count; i++) {
        uint32_t size = (uint32_t)MIN(file->size_bytes - i * DFS_CHUNK_BYTES, DFS_CHUNK_BYTES);
        struct draft_chunk kept = { file->path, i, size, i + 1 == count, dfs_file_chunk(file, i) };
        if (!rewrite->doomed[dfs_chunk_home(rewrite->catalog, file, i)]) {
            dfs_receipt_add_chunk(&rewrite->receipt, &kept);
            continue;
        }
        int64_t read = dfs_read(rewrite->reader, file, i * DFS_CHUNK_BYTES, bytes, size, err);
        if (read < 0)
            return (int)read;
        TRY(dfs_writer_append(rewrite->writer, file->path, i, slice_of(bytes, size), kept.last,
                              err));
    }
    return 0;
}

static int rewrite_files(struct rewrite *rewrite, struct dfs_edit *edit, struct error *err)
{
    const struct file_index *files = &rewrite->catalog->files;
    TRY(dfs_writer_open(edit->dfs, NULL, &rewrite->writer, err));
    for (size_t i = 0; i < files->count; i++)
        if (is_affected(rewrite, files->items[i]))
            TRY(draft_file(rewrite, files->items[i], err));
    TRY(dfs_writer_flush(rewrite->writer, &rewrite->receipt, err));
    TRY(dfs_drafts_receive(rewrite->drafts, buf_slice(&rewrite->receipt), err));
    for (size_t i = 0; i < files->count; i++)
        if (is_affected(rewrite, files->items[i]))
            TRY(dfs_edit_rewrite(edit, rewrite->drafts, files->items[i]->path, err));
    return dfs_edit_commit(edit, err);
}

int dfs_rewrite(struct dfs_edit *edit, const bool *doomed, struct error *err)
{
    struct rewrite rewrite = {
        .catalog = &edit->dfs->catalog,
        .doomed = doomed,
        .reader = dfs_reader_new(edit->dfs),
        .drafts = dfs_drafts_new(),
    };
    int rc = rewrite_files(&rewrite, edit, err);
    dfs_writer_close(rewrite.writer);
    dfs_reader_free(rewrite.reader);
    dfs_drafts_free(rewrite.drafts);
    buf_release(&rewrite.receipt);
    buf_release(&rewrite.bytes);
    return rc;
}
