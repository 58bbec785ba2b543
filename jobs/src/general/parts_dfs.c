/* Each part is a draft in hdfs-lite and reports its receipt. One edit names them all. */
#include <stdlib.h>

#include "dfs/edit.h"
#include "general/parts.h"

static int locate(struct parts *parts, struct error *err)
{
    char *path;
    TRY(dfs_path_parse(parts->target->path, &path, err));
    parts->folder = arena_copy(&parts->arena, slice_from(path)).data;
    free(path);
    if (!strcmp(parts->folder, "/"))
        return error_set(err, ERR_USAGE, "the output must name a new folder, not 'dfs:/'");
    return 0;
}

/* Returns whether there is an old output to replace. */
static int check_way(struct parts *parts, struct error *err)
{
    const struct dfs_file *files;
    size_t count = dfs_list(parts->dfs, parts->folder, &files);
    for (size_t i = 0; i < count; i++) {
        const char *below = files[i].path + strlen(parts->folder);
        if (!parts->target->overwrite || !*below || !is_part_name(below + 1))
            return parts_refuse(parts, files[i].path, err);
    }
    return count > 0;
}

static int begin(struct parts *parts, uint32_t index, struct error *err)
{
    if (!parts->writer)
        TRY(dfs_writer_open(parts->dfs, NULL, &parts->writer, err));
    parts->stream = (struct dfs_stream){ .writer = parts->writer,
                                         .name = parts_path(parts, parts->folder, index) };
    return 0;
}

static int write_piece(struct parts *parts, struct slice piece, struct error *err)
{
    return dfs_stream_write(&parts->stream, piece, err);
}

static int end(struct parts *parts, int rc, struct buf *report, struct error *err)
{
    TRY(dfs_stream_close_after(&parts->stream, rc, err));
    return dfs_writer_flush(parts->writer, report, err);
}

static int edit_and_commit(struct parts *parts, const struct mr_reduced *reduced,
                           struct dfs_drafts *drafts, struct dfs_edit *edit, struct error *err)
{
    int exists = check_way(parts, err);
    TRY(exists);
    if (exists)
        TRY(dfs_edit_remove(edit, parts->folder, err));
    for (size_t i = 0; i < reduced->partition_count; i++)
        TRY(dfs_drafts_receive(drafts, reduced->reports[i], err));
    for (uint32_t i = 0; i < reduced->partition_count; i++) {
        const char *path = parts_path(parts, parts->folder, i);
        TRY(dfs_edit_add(edit, drafts, path, path, err));
    }
    return dfs_edit_commit(edit, err);
}

static int publish(struct parts *parts, const struct mr_reduced *reduced, struct error *err)
{
    struct dfs_edit *edit;
    TRY(dfs_edit_begin(parts->dfs, &edit, err));
    struct dfs_drafts *drafts = dfs_drafts_new();
    int rc = edit_and_commit(parts, reduced, drafts, edit, err);
    dfs_edit_close(edit);
    dfs_drafts_free(drafts);
    return rc;
}

const struct parts_kind dfs_parts = {
    locate, check_way, begin, write_piece, end, .publish = publish
};
