#include "load/syncing.h"

static void *sync_files(void *context)
{
    struct syncing *syncing = context;
    syncing->rc = store_bulk_writer_sync(syncing->writer, &syncing->err);
    return NULL;
}

void syncing_start(struct syncing *syncing, struct store_bulk_writer *writer)
{
    syncing->writer = writer;
    syncing->has_thread = pthread_create(&syncing->thread, NULL, sync_files, syncing) == 0;
    if (!syncing->has_thread)
        sync_files(syncing);
}

int syncing_wait(struct syncing *syncing, struct error *err)
{
    if (syncing->has_thread)
        pthread_join(syncing->thread, NULL);
    store_bulk_writer_free(syncing->writer);
    int rc = syncing->rc;
    if (rc < 0)
        *err = syncing->err;
    *syncing = (struct syncing){ 0 };
    return rc;
}
