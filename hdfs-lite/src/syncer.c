#include "syncer.h"

static void *run_sync(void *context)
{
    struct syncer *syncer = context;
    syncer->rc = syncer->fs->sync(syncer->file, &syncer->failure);
    syncer->finished = true;
    return NULL;
}

void dfs_syncer_nudge(struct syncer *syncer, struct vfs *fs, struct vfs_file *file)
{
    struct error ignored;
    if ((syncer->started && !syncer->finished) || dfs_syncer_wait(syncer, &ignored) < 0)
        return;
    syncer->fs = fs;
    syncer->file = file;
    syncer->finished = false;
    syncer->started = pthread_create(&syncer->thread, NULL, run_sync, syncer) == 0;
}

int dfs_syncer_wait(struct syncer *syncer, struct error *err)
{
    if (syncer->started)
        pthread_join(syncer->thread, NULL);
    syncer->started = false;
    if (syncer->rc < 0)
        *err = syncer->failure;
    return syncer->rc;
}
