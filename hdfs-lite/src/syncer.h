/* Syncs a file in the background while it grows, so that its last sync finds little left to do.
 * Merely starting write-back is not enough: the disk's own cache then takes as long to empty. */
#ifndef DFS_SYNCER_H
#define DFS_SYNCER_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/vfs.h"

/* A zeroed one is idle. */
struct syncer {
    struct vfs *fs;
    struct vfs_file *file;
    pthread_t thread;
    bool started;
    atomic_bool finished;
    int rc;
    struct error failure;
};

/* Begins a sync, unless one is under way or has failed. */
void dfs_syncer_nudge(struct syncer *syncer, struct vfs *fs, struct vfs_file *file);

/* Waits, and returns any sync's failure, which the system reports only once. */
int dfs_syncer_wait(struct syncer *syncer, struct error *err);

#endif
