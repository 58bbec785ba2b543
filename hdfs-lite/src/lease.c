#include "lease.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "replica.h"

static uint64_t lease_of(uint64_t container)
{
    return container & ~(uint64_t)(LEASE_MAX_CONTAINERS - 1);
}

static char *lease_path(const struct dfs *dfs, uint64_t container)
{
    return xasprintf("%s/%016" PRIx64, dfs->leases_path, lease_of(container));
}

int dfs_lease_exists(const struct dfs *dfs, uint64_t container, struct error *err)
{
    /* Opening, unlike stat, is never answered from a network file system's cache. */
    char *path = lease_path(dfs, container);
    struct vfs_file *file = NULL;
    int rc = dfs->fs->open(dfs->fs, path, VFS_READ, &file, err);
    dfs_drop_file(dfs->fs, file);
    free(path);
    return rc == 0 ? 1 : rc == ERR_NOT_FOUND ? 0 : rc;
}

/* Returns 1, or 0 if a sweep removed the file before it was locked. */
static int try_take(const struct dfs *dfs, struct lease *lease, struct error *err)
{
    *lease = (struct lease){ .id = lease_of(dfs_random_id()) };
    char *path = lease_path(dfs, lease->id);
    int rc = dfs->fs->open(dfs->fs, path, VFS_CREATE, &lease->file, err);
    free(path);
    if (rc == 0)
        rc = dfs->fs->lock(lease->file, VFS_LOCK_EXCLUSIVE, true, err);
    if (rc > 0)
        rc = dfs_lease_exists(dfs, lease->id, err);
    if (rc <= 0)
        dfs_lease_release(dfs, lease);
    return rc;
}

int dfs_lease_take(const struct dfs *dfs, struct lease *out, struct error *err)
{
    int rc = 0;
    while (rc == 0)
        rc = try_take(dfs, out, err);
    return MIN(rc, 0);
}

void dfs_lease_release(const struct dfs *dfs, struct lease *lease)
{
    if (!lease->file)
        return;
    struct error ignored;
    char *path = lease_path(dfs, lease->id);
    dfs_drop_file(dfs->fs, lease->file);
    dfs->fs->remove(dfs->fs, path, &ignored);
    free(path);
    *lease = (struct lease){ 0 };
}

static int expire_lease(void *context, const char *name, struct error *err)
{
    const struct dfs *dfs = context;
    char *path = xasprintf("%s/%s", dfs->leases_path, name);
    struct vfs_file *file = NULL;
    if (dfs->fs->open(dfs->fs, path, VFS_READ, &file, err) == 0 &&
        dfs->fs->lock(file, VFS_LOCK_SHARED, false, err) > 0)
        dfs->fs->remove(dfs->fs, path, err);
    dfs_drop_file(dfs->fs, file);
    free(path);
    return 0;
}

static bool is_garbage(const struct dfs *dfs, const char *name)
{
    uint64_t id;
    bool partial;
    struct error ignored;
    return dfs_replica_parse_name(name, &id, &partial) &&
           (partial || !dfs_catalog_container(&dfs->catalog, id)) &&
           dfs_lease_exists(dfs, id, &ignored) == 0;
}

static void sweep_volume(const struct dfs *dfs, const struct mount *mount, bool *catalog_synced)
{
    struct buf names = { 0 };
    struct error ignored;
    struct node_request list = { .operation = NODE_LIST, .path = mount->path };
    if (dfs_ask(dfs, mount->node, list, &names, &ignored) < 0)
        names.size = 0;
    for (struct reader in = reader_of(buf_slice(&names)); in.rest.size;) {
        const char *name = dfs_read_text(&in);
        if (!is_garbage(dfs, name))
            continue;
        /* The last editor may have died before its sync, and a power cut would then bring back a
         * catalog that needs this container. */
        if (!*catalog_synced && dfs->fs->sync_folder(dfs->fs, dfs->folder, &ignored) < 0)
            break;
        *catalog_synced = true;
        char *path = xasprintf("%s/%s", mount->path, name);
        struct node_request remove = { .operation = NODE_REMOVE, .path = path };
        dfs_ask(dfs, mount->node, remove, NULL, &ignored);
        free(path);
    }
    buf_release(&names);
}

void dfs_sweep(const struct dfs *dfs, enum sweep_scope scope)
{
    struct error ignored;
    dfs->fs->list(dfs->fs, dfs->leases_path, expire_lease, (void *)dfs, &ignored);
    bool catalog_synced = false;
    for (size_t i = 0; i < dfs->mount_count; i++)
        if (scope == SWEEP_ALL_NODES || dfs_mount_is_local(dfs, &dfs->mounts[i]))
            sweep_volume(dfs, &dfs->mounts[i], &catalog_synced);
}

void dfs_try_sweep(struct dfs *dfs, enum sweep_scope scope)
{
    struct error ignored;
    struct vfs_file *lock = NULL;
    if (dfs_lock(dfs, VFS_LOCK_SHARED, false, &lock, &ignored) > 0 &&
        dfs_reload(dfs, &ignored) >= 0)
        dfs_sweep(dfs, scope);
    dfs_drop_file(dfs->fs, lock);
}
