#include "handle.h"

#include <stdlib.h>

#include "base/memory.h"
#include "node.h"
#include "place.h"
#include "volumes.h"

struct mapping {
    struct slice bytes;
    struct mapping *older;
};

static bool exists(const struct dfs *dfs, const char *path)
{
    struct vfs_stat info;
    struct error ignored;
    return dfs->fs->stat(dfs->fs, path, &info, &ignored) == 0;
}

int dfs_reload(struct dfs *dfs, struct error *err)
{
    /* The home volume is made after the namespace. To take a lost namespace for an empty one would
     * make garbage of every container. */
    bool was_created = exists(dfs, dfs->home_path);
    struct slice bytes;
    int rc = dfs->fs->map(dfs->fs, dfs->namespace_path, &bytes, err);
    if (rc == ERR_NOT_FOUND && (was_created || dfs->mappings))
        return error_set(err, ERR_CORRUPT, "%s is missing; restore it from a backup",
                         dfs->namespace_path);
    if (rc < 0)
        return rc == ERR_NOT_FOUND ? 0 : rc;
    if (dfs->mappings && slice_equal(bytes, dfs->mappings->bytes)) {
        dfs->fs->unmap(dfs->fs, bytes);
        return 0;
    }

    struct catalog catalog;
    rc = dfs_catalog_decode(bytes, &dfs->arena, &catalog, err);
    if (rc < 0) {
        dfs->fs->unmap(dfs->fs, bytes);
        return error_prefix(err, rc, "%s", dfs->namespace_path);
    }
    struct mapping *mapping = arena_alloc(&dfs->arena, sizeof *mapping);
    *mapping = (struct mapping){ bytes, dfs->mappings };
    dfs->mappings = mapping;
    dfs->catalog = catalog;
    return 1;
}

int dfs_refresh(struct dfs *dfs, struct error *err)
{
    int rc = dfs_reload(dfs, err);
    if (rc > 0 || !dfs->mounts)
        dfs_survey(dfs, false);
    return MIN(rc, 0);
}

int dfs_open(const char *folder, const struct dfs_options *options, struct dfs **out,
             struct error *err)
{
    struct dfs *dfs = xcalloc(1, sizeof *dfs);
    dfs->fs = options && options->fs ? options->fs : vfs_system();
    dfs->network.node_count = 1;
    if (options && options->network)
        dfs->network = *options->network;
    dfs->folder = arena_printf(&dfs->arena, "%s", folder);
    dfs->namespace_path = arena_printf(&dfs->arena, "%s/namespace", folder);
    dfs->lock_path = arena_printf(&dfs->arena, "%s/lock", folder);
    dfs->leases_path = arena_printf(&dfs->arena, "%s/leases", folder);
    dfs->home_path = arena_printf(&dfs->arena, "%s/data", folder);
    dfs->catalog.settings.replicas = 1;

    int rc = dfs_refresh(dfs, err);
    if (rc < 0)
        dfs_close(dfs);
    else
        *out = dfs;
    return rc;
}

void dfs_close(struct dfs *dfs)
{
    if (!dfs)
        return;
    for (const struct mapping *mapping = dfs->mappings; mapping; mapping = mapping->older)
        dfs->fs->unmap(dfs->fs, mapping->bytes);
    arena_release(&dfs->arena);
    free(dfs);
}

int dfs_lock(const struct dfs *dfs, enum vfs_lock lock, bool wait, struct vfs_file **out,
             struct error *err)
{
    /* A shared lock needs no permission to write. */
    bool read_only = lock == VFS_LOCK_SHARED && exists(dfs, dfs->lock_path);
    struct vfs_file *file;
    TRY(dfs->fs->open(dfs->fs, dfs->lock_path, read_only ? VFS_READ : VFS_UPDATE, &file, err));
    int rc = dfs->fs->lock(file, lock, wait, err);
    if (rc > 0 && (rc = dfs_place_check(dfs, lock == VFS_LOCK_EXCLUSIVE, err)) == 0)
        rc = 1;
    if (rc > 0)
        *out = file;
    else
        dfs_drop_file(dfs->fs, file);
    return rc;
}

int dfs_publish(struct dfs *dfs, const struct catalog *catalog, struct error *err)
{
    struct buf bytes = { 0 };
    dfs_catalog_encode(catalog, &bytes);
    int rc = vfs_replace_file(dfs->fs, dfs->namespace_path, buf_slice(&bytes), err);
    buf_release(&bytes);
    return rc < 0 ? rc : dfs_reload(dfs, err);
}

static int create_namespace(struct dfs *dfs, struct error *err)
{
    TRY(vfs_make_folders(dfs->fs, dfs->folder, err));
    struct vfs_file *lock = NULL;
    TRY(dfs_lock(dfs, VFS_LOCK_EXCLUSIVE, true, &lock, err));
    int rc = dfs_refresh(dfs, err);
    struct catalog empty = { .id = dfs_random_id(), .generation = 1, .settings.replicas = 1 };
    if (rc == 0 && !dfs->catalog.generation)
        rc = dfs_publish(dfs, &empty, err);
    dfs_drop_file(dfs->fs, lock);
    return MIN(rc, 0);
}

int dfs_create(struct dfs *dfs, struct error *err)
{
    if (!dfs->catalog.generation)
        TRY(create_namespace(dfs, err));
    TRY(vfs_make_folders(dfs->fs, dfs->home_path, err));
    /* Leases mean nothing after a power cut, so their folder needs no sync. */
    int rc = dfs->fs->make_folder(dfs->fs, dfs->leases_path, err);
    return rc == ERR_EXISTS ? 0 : rc;
}

struct dfs_settings dfs_settings(const struct dfs *dfs)
{
    return dfs->catalog.settings;
}

const struct dfs_file *dfs_find(const struct dfs *dfs, const char *path)
{
    struct file_range range = dfs_index_find(&dfs->catalog.files, path);
    return range.count ? dfs->catalog.files.items[range.first] : NULL;
}

size_t dfs_list(const struct dfs *dfs, const char *path, const struct dfs_file **files)
{
    struct file_range range = dfs_index_list(&dfs->catalog.files, path);
    *files = range.count ? dfs->catalog.files.items[range.first] : NULL;
    return range.count;
}

bool dfs_file_attribute(const struct dfs_file *file, const char *name, struct slice *value)
{
    for (struct reader in = reader_of(file->attributes); in.rest.size && !in.overrun;) {
        struct slice key = read_string(&in), found = read_string(&in);
        if (slice_equal(key, slice_from(name))) {
            *value = found;
            return true;
        }
    }
    return false;
}

uint64_t dfs_file_stored_bytes(const struct dfs_file *file)
{
    uint64_t total = 0;
    for (uint64_t i = 0; i < dfs_chunk_count(file->size_bytes); i++)
        total += dfs_file_chunk(file, i).stored_bytes;
    return total;
}
