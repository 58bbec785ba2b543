/* The copies of a container: their names, where they go, and how they get there. */
#ifndef DFS_REPLICA_H
#define DFS_REPLICA_H

#include <inttypes.h>

#include "volumes.h"

/* The printf format that makes a file name of a container's id. */
#define CONTAINER_SUFFIX ".h5"
#define CONTAINER_NAME "%016" PRIx64 CONTAINER_SUFFIX

/* For the caller to free. */
char *dfs_replica_path(const struct mount *mount, uint64_t container);

/* Whether `name` is that of a replica, or of a partial one, and of which container. */
bool dfs_replica_parse_name(const char *name, uint64_t *container, bool *partial);

/* Puts a request about a replica to its node, filling in the path. */
int dfs_replica_ask(const struct dfs *dfs, const struct mount *mount, uint64_t container,
                    struct node_request request, struct buf *reply, struct error *err);

/* The best volume in use for one more replica, or NULL if none is left. `eligible` may be NULL;
 * otherwise it says, for each of the mounts of `dfs`, whether to consider it. */
const struct mount *dfs_replica_place(const struct dfs *dfs, const struct container *container,
                                      const bool *eligible);

/* Makes a verified, durable copy, in place of any that `to` has. */
int dfs_replica_copy(const struct dfs *dfs, const struct container *container,
                     const struct mount *from, const struct mount *to, struct error *err);

/* The containers that a volume has whole replicas of, sound or not. */
struct inventory {
    uint64_t *containers; /* sorted; for the caller to free */
    size_t count, capacity;
};

/* A volume that cannot be listed has none. */
struct inventory dfs_inventory_take(const struct dfs *dfs, const struct mount *mount);
bool dfs_inventory_has(const struct inventory *inventory, uint64_t container);

#endif
