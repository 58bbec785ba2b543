/* Removing the files that nothing needs.
 *
 * Whoever writes files without the commit lock first takes a lease: a file that it keeps locked,
 * and whose id begins the names of its files. The lock dies with its process, so a sweep can tell
 * work in progress from what a crash left behind. */
#ifndef STORE_SWEEP_H
#define STORE_SWEEP_H

#include "state.h"

struct lease {
    uint64_t id;
    struct vfs_file *file; /* NULL if it is not held */
};

/* With the commit lock held. */
int lease_take(struct store *store, struct lease *lease, struct error *err);

/* With the commit lock held, just before the commit of its files, whose sweep then tidies up. */
void lease_drop(struct store *store, struct lease *lease);

/* Without the commit lock: ends the lease, and removes its files unless they were committed. */
void lease_abandon(struct store *store, struct lease *lease);

/* Keeps sweeps from removing any file that a manifest names from now on, until the result is
 * closed. Returns NULL if it cannot. */
struct vfs_file *sweep_hold_off(const struct store *store);

/* With the commit lock held. What cannot be removed now is left for the next sweep. */
void sweep_files(struct store *store);

#endif
