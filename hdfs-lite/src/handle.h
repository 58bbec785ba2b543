/* What an open `struct dfs` holds, and the files of the namespace's folder:
 *
 *     namespace    the catalog, replaced whole by each commit
 *     lock         held exclusively by an edit, and shared by those who need the catalog to stay
 *     leases/      one locked file for each running writer
 *     data/        the home volume */
#ifndef DFS_HANDLE_H
#define DFS_HANDLE_H

#include "catalog.h"
#include "dfs/network.h"

struct dfs {
    struct vfs *fs;
    struct dfs_network network;
    struct arena arena; /* catalogs and mounts, old ones too, since callers may still use them */
    const char *folder, *namespace_path, *lock_path, *leases_path, *home_path;
    struct catalog catalog;
    struct mapping *mappings;

    /* What the last survey found: see volumes.h. */
    struct mount *mounts;
    size_t mount_count;
    const char **node_names;
    const char *obstacle; /* why a data folder could not be used, or NULL */
};

/* Reads the newest catalog. Returns 1 if it has changed, or 0. */
int dfs_reload(struct dfs *dfs, struct error *err);

/* Creates the namespace and its folders if they are absent. */
int dfs_create(struct dfs *dfs, struct error *err);

/* Takes the namespace's lock, which closing `*out` gives up. Returns as `struct vfs` does. */
int dfs_lock(const struct dfs *dfs, enum vfs_lock lock, bool wait, struct vfs_file **out,
             struct error *err);

/* Writes `catalog` as the namespace and reloads. The caller holds the lock. */
int dfs_publish(struct dfs *dfs, const struct catalog *catalog, struct error *err);

/* Closes a file, or NULL, that has not been written to. */
static inline void dfs_drop_file(struct vfs *fs, struct vfs_file *file)
{
    struct error ignored;
    vfs_close_after(fs, file, 0, &ignored);
}

#endif
