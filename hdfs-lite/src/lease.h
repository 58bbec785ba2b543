/* Telling a running writer's containers from garbage.
 *
 * A writer holds a lock on a lease file, and its containers' ids begin with the lease's. A commit
 * takes a new container only while that file exists. A sweep removes the files that nobody locks,
 * and then the containers that have neither a lease nor a place in the catalog. Sweeps and commits
 * exclude each other, so no container is both published and removed. */
#ifndef DFS_LEASE_H
#define DFS_LEASE_H

#include "handle.h"

/* The low bits of a container's id count the containers of its lease. */
enum { LEASE_MAX_CONTAINERS = 1 << 16 };

struct lease {
    uint64_t id;
    struct vfs_file *file;
};

int dfs_lease_take(const struct dfs *dfs, struct lease *out, struct error *err);
/* Accepts a zeroed lease. */
void dfs_lease_release(const struct dfs *dfs, struct lease *lease);

/* Returns 1 if the lease under which the container was written still exists, or 0. */
int dfs_lease_exists(const struct dfs *dfs, uint64_t container, struct error *err);

enum sweep_scope { SWEEP_THIS_NODE, SWEEP_ALL_NODES };

/* The caller holds the namespace's lock, and has reloaded since taking it. What cannot be removed
 * now is left for the next sweep. */
void dfs_sweep(const struct dfs *dfs, enum sweep_scope scope);

/* Locks, reloads and sweeps, unless an edit is open. It never waits, since the editor may be
 * waiting for this process to serve a request. */
void dfs_try_sweep(struct dfs *dfs, enum sweep_scope scope);

#endif
