/* Waiting for one partition's files to reach the disk while the next is being reduced. */
#ifndef JOBS_LOAD_SYNCING_H
#define JOBS_LOAD_SYNCING_H

#include <pthread.h>

#include "store/store.h"

/* A zeroed one is idle. */
struct syncing {
    struct store_bulk_writer *writer;
    pthread_t thread;
    bool has_thread;
    int rc;
    struct error err;
};

/* Takes over a sealed writer. It must be idle. */
void syncing_start(struct syncing *syncing, struct store_bulk_writer *writer);

/* Makes it idle, and returns the result of any sync that it had. */
int syncing_wait(struct syncing *syncing, struct error *err);

#endif
