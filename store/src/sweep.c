#include "sweep.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "commit.h"

enum { ID_DIGITS = 16 };

static char *lease_path(const struct store *store, uint64_t id)
{
    return xasprintf("%s/%016" PRIx64 ".lease", store->data_folder, id);
}

int lease_take(struct store *store, struct lease *lease, struct error *err)
{
    struct vfs *fs = store->options.fs;
    *lease = (struct lease){ .id = store_random_id() };
    char *path = lease_path(store, lease->id);
    int rc = fs->open(fs, path, VFS_CREATE, &lease->file, err);
    free(path);
    if (rc == 0)
        rc = fs->lock(lease->file, VFS_LOCK_EXCLUSIVE, true, err);
    if (rc < 0)
        lease_drop(store, lease);
    return MIN(rc, 0);
}

void lease_drop(struct store *store, struct lease *lease)
{
    vfs_close_after(store->options.fs, lease->file, ERR_IO, NULL);
    lease->file = NULL;
}

void lease_abandon(struct store *store, struct lease *lease)
{
    lease_drop(store, lease);
    if (commit_lock(store, &(struct error){ "" }) == 0) {
        sweep_files(store);
        commit_unlock(store);
    }
}

/* In doubt, it is held. */
static bool lease_is_held(const struct store *store, uint64_t id)
{
    struct vfs *fs = store->options.fs;
    struct vfs_file *file = NULL;
    struct error err;
    char *path = lease_path(store, id);
    int rc = fs->open(fs, path, VFS_READ, &file, &err);
    free(path);
    if (rc < 0)
        return rc != ERR_NOT_FOUND;
    rc = fs->lock(file, VFS_LOCK_SHARED, false, &err);
    vfs_close_after(fs, file, ERR_IO, NULL);
    return rc != 1;
}

static bool take_id(const char **name, uint64_t *id)
{
    if (strspn(*name, "0123456789abcdef") != ID_DIGITS)
        return false;
    *id = strtoull(*name, NULL, 16);
    *name += ID_DIGITS;
    return true;
}

/* Files with names that the store would not give are not its to remove. */
static bool is_garbage(const struct store *store, const char *name)
{
    const struct manifest *manifest = store->state.manifest;
    struct file_id id;
    if (!take_id(&name, &id.owner))
        return false;
    if (strcmp(name, ".log") == 0)
        return id.owner != manifest->log_id;
    if (strcmp(name, ".lease") == 0)
        return !lease_is_held(store, id.owner);
    return *name++ == '-' && take_id(&name, &id.number) && strcmp(name, ".hfile") == 0 &&
           !manifest_find_file(manifest, id) && !lease_is_held(store, id.owner);
}

static int visit_file(void *context, const char *name, struct error *err)
{
    const struct store *store = context;
    if (is_garbage(store, name)) {
        char *path = xasprintf("%s/%s", store->data_folder, name);
        store->options.fs->remove(store->options.fs, path, err);
        free(path);
    }
    return 0;
}

/* NULL if it is not to be had at once. */
static struct vfs_file *lock_readers(const struct store *store, enum vfs_mode mode,
                                     enum vfs_lock lock)
{
    struct vfs *fs = store->options.fs;
    struct vfs_file *file = NULL;
    struct error ignored;
    char *path = xasprintf("%s/READERS", store->folder);
    if (fs->open(fs, path, mode, &file, &ignored) == 0 &&
        fs->lock(file, lock, false, &ignored) != 1) {
        vfs_close_after(fs, file, ERR_IO, NULL);
        file = NULL;
    }
    free(path);
    return file;
}

struct vfs_file *sweep_hold_off(const struct store *store)
{
    return lock_readers(store, VFS_READ, VFS_LOCK_SHARED);
}

void sweep_files(struct store *store)
{
    struct vfs *fs = store->options.fs;
    /* Only a probe: a reader that comes later will see the current manifest. */
    struct vfs_file *probe = lock_readers(store, VFS_UPDATE, VFS_LOCK_EXCLUSIVE);
    if (!probe)
        return;
    vfs_close_after(fs, probe, ERR_IO, NULL);
    fs->list(fs, store->data_folder, visit_file, store, &(struct error){ "" });
}
