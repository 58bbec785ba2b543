/* dfs export and dfs import: a snapshot of the store, as one file in hdfs-lite. */
#include "commands.h"
#include "dfs/read.h"
#include "query/schema.h"
#include "store/store.h"
#include "upload.h"

static int write_stream(void *stream, struct slice bytes, struct error *err)
{
    return dfs_stream_write(stream, bytes, err);
}

static int export_snapshot(struct dfs_session *session, const char *snapshot,
                           struct dfs_stream *stream, struct error *err)
{
    struct store *store = schema_store_open(session->call->root, NULL);
    struct store_view *view = NULL;
    int rc = store_view_open(store, &view, err);
    if (rc >= 0)
        rc = store_snapshot_export(view, snapshot, write_stream, stream, err);
    store_view_close(view);
    store_close(store);
    return rc;
}

int run_dfs_export(struct dfs_session *session, struct error *err)
{
    struct upload_file file = { .source = args_text(session->args, "snapshot") };
    TRY(session_path(session, args_text(session->args, "path"), &file.path, err));
    return upload(session, &file, 1, export_snapshot, err);
}

struct source {
    struct dfs_reader *reader;
    const struct dfs_file *file;
    uint64_t offset;
};

static int64_t read_source(void *context, void *out, size_t size, struct error *err)
{
    struct source *source = context;
    int64_t count = dfs_read(source->reader, source->file, source->offset, out, size, err);
    source->offset += count > 0 ? (uint64_t)count : 0;
    return count;
}

int run_dfs_import(struct dfs_session *session, struct error *err)
{
    struct source source = { 0 };
    TRY(session_select_file(session, args_text(session->args, "path"), &source.file, err));
    source.reader = dfs_reader_new(session->dfs);
    struct store *store = schema_store_open(session->call->root, NULL);
    const char *snapshot = args_text(session->args, "snapshot");
    int rc = store_snapshot_import(store, snapshot, read_source, &source, err);
    store_close(store);
    dfs_reader_free(source.reader);
    if (rc < 0)
        return error_prefix(err, rc, "cannot import dfs:%s", source.file->path);
    cli_say(arena_printf(session->arena,
                         "added the snapshot '%s', for the shell's restore_snapshot or "
                         "clone_snapshot",
                         snapshot));
    return 0;
}
