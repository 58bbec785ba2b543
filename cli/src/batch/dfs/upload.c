#include "upload.h"

#include <stdlib.h>

struct batch {
    const struct upload_file *files;
    size_t count;
    struct dfs_drafts *drafts;
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct upload_file *)a)->path, ((const struct upload_file *)b)->path);
}

/* Finds before any work what the commit would refuse after it. */
static int check_paths(struct dfs_session *session, const struct batch *batch, struct error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct upload_file *file = &batch->files[i];
        if (i > 0 && strcmp(file[-1].path, file->path) == 0)
            return error_set(err, ERR_EXISTS, "both %s and %s would become dfs:%s", file[-1].source,
                             file->source, file->path);
        const struct dfs_file *old = dfs_find(session->dfs, file->path);
        if (old && old->pin)
            return error_set(err, ERR_REFUSED, "cannot replace dfs:%s: %s", old->path, old->pin);
        if (old && !args_flag(session->args, "force"))
            return error_set(err, ERR_EXISTS, "dfs:%s already exists; --force replaces it",
                             old->path);
    }
    return 0;
}

static int write_drafts(struct dfs_session *session, struct dfs_writer *writer,
                        const struct batch *batch, upload_filler *fill, struct error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct dfs_stream stream = { .writer = writer, .name = batch->files[i].path };
        int rc = fill(session, batch->files[i].source, &stream, err);
        TRY(dfs_stream_close_after(&stream, rc, err));
    }
    struct buf receipt = { 0 };
    int rc = dfs_writer_flush(writer, &receipt, err);
    if (rc == 0)
        rc = dfs_drafts_receive(batch->drafts, buf_slice(&receipt), err);
    buf_release(&receipt);
    return rc;
}

static int add_files(struct dfs_session *session, struct dfs_edit *edit, void *context,
                     struct error *err)
{
    const struct batch *batch = context;
    for (size_t i = 0; i < batch->count; i++) {
        const char *path = batch->files[i].path;
        if (args_flag(session->args, "force") && dfs_find(session->dfs, path))
            TRY(dfs_edit_remove(edit, path, err));
        TRY(dfs_edit_add(edit, batch->drafts, path, path, err));
    }
    return 0;
}

static void say_stored(struct dfs_session *session, const struct batch *batch)
{
    uint64_t size_bytes = 0, stored_bytes = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct dfs_file *file = dfs_find(session->dfs, batch->files[i].path);
        size_bytes += file->size_bytes;
        stored_bytes += dfs_file_stored_bytes(file);
    }
    const char *what = batch->count == 1
                           ? arena_printf(session->arena, "dfs:%s", batch->files->path)
                           : arena_printf(session->arena, "%zu files", batch->count);
    char size[SIZE_TEXT_BYTES], stored[SIZE_TEXT_BYTES];
    cli_say(arena_printf(session->arena, "stored %s: %s, compressed to %s", what,
                         size_print(size_bytes, size), size_print(stored_bytes, stored)));
}

int upload(struct dfs_session *session, struct upload_file *files, size_t count,
           upload_filler *fill, struct error *err)
{
    qsort(files, count, sizeof *files, compare_paths);
    struct batch batch = { files, count, NULL };
    TRY(check_paths(session, &batch, err));
    struct dfs_writer_options options = { .level = (int)args_integer(session->args, "level") };
    struct dfs_writer *writer;
    TRY(dfs_writer_open(session->dfs, &options, &writer, err));

    batch.drafts = dfs_drafts_new();
    int rc = write_drafts(session, writer, &batch, fill, err);
    if (rc == 0)
        rc = session_edit(session, add_files, &batch, err);
    if (rc == 0)
        say_stored(session, &batch);
    dfs_writer_close(writer);
    dfs_drafts_free(batch.drafts);
    return rc;
}
