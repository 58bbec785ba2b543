/* The volumes in reach, and the replicas on them. */
#ifndef DFS_VOLUMES_H
#define DFS_VOLUMES_H

#include "dfs/health.h"
#include "node.h"

enum { HOME_VOLUME = 0 };

/* A volume that the last survey found. It stays valid until dfs_close. */
struct mount {
    struct volume volume;
    const char *path; /* of the folder that holds its containers */
    int node;         /* whom to ask about it: this node, if it is among the viewers */
    bool *viewers;    /* for each node, whether the volume is on a disk that it sees */
    bool in_use;      /* it is to take new replicas */
};

/* Asks every node which volumes it has. With `format`, makes those that the settings call for.
 * A node or folder that fails is left out, and named in `dfs->obstacle`. */
void dfs_survey(struct dfs *dfs, bool format);

/* The folder that holds the volume's containers, on its node. */
const char *dfs_volume_path(const struct dfs *dfs, const struct volume *volume,
                            struct arena *arena);

/* The volume's mount, or NULL if it is out of reach. */
const struct mount *dfs_mount(const struct dfs *dfs, uint64_t volume);

static inline bool dfs_mount_is_local(const struct dfs *dfs, const struct mount *mount)
{
    return mount->node == dfs->network.self;
}

enum dfs_volume_state dfs_volume_state(const struct dfs *dfs, const struct volume *volume);

/* Says why a volume that is not up cannot be read, and returns an error code. */
int dfs_volume_error(const struct dfs *dfs, uint64_t volume, struct error *err);

#endif
