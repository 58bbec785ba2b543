/* Parts gather in a hidden folder beside the output, and one rename publishes it. Each part's
 * report is its size and checksum, by which a rerun knows that it can be kept. The disk starts on
 * a part while it is being written, but nobody waits for it until the commit. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "general/parts.h"

#define LOCK_NAME "lock"

enum { WRITEBACK_BYTES = 4 << 20 };

static int locate(struct parts *parts, struct error *err)
{
    struct slice path = slice_from(parts->target->path);
    const char *parent = dirname((char *)arena_copy(&parts->arena, path).data);
    const char *name = basename((char *)arena_copy(&parts->arena, path).data);
    if (!strcmp(name, ".") || !strcmp(name, "..") || !strcmp(name, "/") || !strcmp(name, "-"))
        return error_set(err, ERR_USAGE, "the output must name a new folder, not '%s'", path.data);
    parts->folder = arena_printf(&parts->arena, "%s/%s", parent, name);
    parts->staging = arena_printf(&parts->arena, "%s/.%s.partial", parent, name);
    return 0;
}

static int refuse_stranger(void *context, const char *name, struct error *err)
{
    return is_part_name(name) ? 0 : parts_refuse(context, name, err);
}

/* Returns whether there is an old output to replace. */
static int check_way(struct parts *parts, struct error *err)
{
    struct vfs *fs = vfs_system();
    struct vfs_stat status;
    int rc = fs->stat(fs, parts->folder, &status, err);
    if (rc < 0)
        return rc == ERR_NOT_FOUND ? 0 : rc;
    if (!parts->target->overwrite || !status.is_folder)
        return parts_refuse(parts, "it", err);
    TRY(fs->list(fs, parts->folder, refuse_stranger, parts, err));
    return 1;
}

static const char *staged(struct parts *parts, const char *name)
{
    return arena_printf(&parts->arena, "%s/%s", parts->staging, name);
}

static const char *staged_parts(struct parts *parts)
{
    return staged(parts, "new");
}

static int claim(struct parts *parts, struct error *err)
{
    struct vfs *fs = vfs_system();
    struct vfs_file *lock;
    TRY(check_way(parts, err));
    TRY(vfs_make_folders(fs, staged_parts(parts), err));
    TRY(fs->open(fs, staged(parts, LOCK_NAME), VFS_UPDATE, &lock, err));
    int rc = fs->lock(lock, VFS_LOCK_EXCLUSIVE, false, err);
    if (rc == 0)
        rc = error_set(err, ERR_REFUSED, "another job is writing %s", parts->target->path);
    if (rc < 0)
        return vfs_close_after(fs, lock, rc, err);
    parts->lock = lock;
    return 0;
}

static int begin(struct parts *parts, uint32_t index, struct error *err)
{
    struct vfs *fs = vfs_system();
    const char *path = parts_path(parts, staged_parts(parts), index);
    parts->checksum = 0;
    TRY(vfs_remove_tree(fs, path, err));
    return fs->open(fs, path, VFS_CREATE, &parts->file, err);
}

static uint64_t chain(uint64_t checksum, struct slice piece)
{
    uint64_t both[] = { checksum, checksum64(piece) };
    return checksum64(slice_of(both, sizeof both));
}

static int write_piece(struct parts *parts, struct slice piece, struct error *err)
{
    struct vfs *fs = vfs_system();
    parts->checksum = chain(parts->checksum, piece);
    TRY(fs->write(parts->file, parts->written_bytes, piece, err));
    if ((parts->written_bytes + piece.size) % WRITEBACK_BYTES == 0)
        fs->start_sync(parts->file);
    return 0;
}

static int end(struct parts *parts, int rc, struct buf *report, struct error *err)
{
    struct vfs *fs = vfs_system();
    write_u64(report, parts->written_bytes);
    write_u64(report, parts->checksum);
    fs->start_sync(parts->file);
    return vfs_close_after(fs, parts->file, rc, err);
}

static bool is_intact(struct parts *parts, uint32_t index, struct slice report)
{
    struct vfs *fs = vfs_system();
    struct error ignored;
    struct vfs_file *file;
    if (fs->open(fs, parts_path(parts, staged_parts(parts), index), VFS_READ, &file, &ignored) < 0)
        return false;
    char *piece = buf_reserve(&parts->pending, PART_PIECE_BYTES);
    uint64_t size = 0, checksum = 0;
    int64_t count;
    for (; (count = fs->read(file, size, piece, PART_PIECE_BYTES, &ignored)) > 0; size += count)
        checksum = chain(checksum, slice_of(piece, count));
    fs->close(file, &ignored);
    struct reader in = reader_of(report);
    return count == 0 && read_u64(&in) == size && read_u64(&in) == checksum;
}

static void discard(struct parts *parts)
{
    struct error ignored;
    if (parts->lock)
        vfs_remove_tree(vfs_system(), parts->staging, &ignored);
}

struct tidying {
    struct parts *parts;
    size_t count;
};

/* An earlier run may have left more parts than this one has. */
static int sync_or_remove(void *context, const char *name, struct error *err)
{
    const struct tidying *tidying = context;
    struct vfs *fs = vfs_system();
    const char *path =
        arena_printf(&tidying->parts->arena, "%s/%s", staged_parts(tidying->parts), name);
    if (!is_part_name(name) || strtoul(name + strlen(PART_PREFIX), NULL, 10) >= tidying->count)
        return vfs_remove_tree(fs, path, err);
    struct vfs_file *file;
    TRY(fs->open(fs, path, VFS_UPDATE, &file, err));
    return vfs_close_after(fs, file, fs->sync(file, err), err);
}

static int replace(struct parts *parts, const char *folder, struct error *err)
{
    struct vfs *fs = vfs_system();
    if (renameat2(AT_FDCWD, folder, AT_FDCWD, parts->folder, RENAME_EXCHANGE) == 0)
        return 0;
    if (errno != EINVAL)
        return error_from_errno(err, "cannot replace %s", parts->target->path);
    /* NFS cannot exchange names, so for a moment there is no output. */
    TRY(vfs_remove_tree(fs, staged(parts, "old"), err));
    TRY(fs->rename(fs, parts->folder, staged(parts, "old"), err));
    return fs->rename(fs, folder, parts->folder, err);
}

static int publish(struct parts *parts, const struct mr_reduced *reduced, struct error *err)
{
    struct vfs *fs = vfs_system();
    const char *folder = staged_parts(parts);
    struct vfs_stat status;
    for (uint32_t i = 0; i < reduced->partition_count; i++)
        if (fs->stat(fs, parts_path(parts, folder, i), &status, err) < 0)
            return error_prefix(err, ERR_NOT_FOUND, "every node must see the output's folder");
    TRY(fs->list(fs, folder, sync_or_remove, &(struct tidying){ parts, reduced->partition_count },
                 err));
    TRY(fs->sync_folder(fs, folder, err));

    int exists = check_way(parts, err);
    TRY(exists);
    TRY(exists ? replace(parts, folder, err) : fs->rename(fs, folder, parts->folder, err));
    TRY(vfs_sync_parent(fs, parts->folder, err));
    discard(parts);
    return 0;
}

const struct parts_kind local_parts = { locate, claim,     begin,   write_piece,
                                        end,    is_intact, discard, publish };
