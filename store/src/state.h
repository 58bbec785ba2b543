/* A store's handle, and how it follows and changes what is on disk.
 *
 *   FOLDER/MANIFEST   names everything that counts      FOLDER/data/   HFiles, the log,
 *   FOLDER/LOCK       held for each commit                             and leases (sweep.h)
 *   FOLDER/READERS    shared by brief readers
 *
 * Readers wait for no lock. They catch up with the log and then confirm that the manifest is still
 * the same, which proves that the two belong together. */
#ifndef STORE_STATE_H
#define STORE_STATE_H

#include "log.h"
#include "store/store.h"
#include "table.h"

/* The manifest and its log, kept open so that a reader learns in two system calls that neither has
 * changed. Hosts that share a file system see changes only by opening, so there it stays empty. */
struct watch {
    struct vfs *fs; /* NULL until it has been tried for this manifest */
    struct vfs_file *manifest, *log;
    struct vfs_stat seen; /* while the manifest is open, no other file gets its identity */
};

/* What one process knows of the store. A zeroed one knows nothing. */
struct state {
    struct manifest *manifest;
    struct memstore *memstore;
    uint64_t memstore_count; /* of its entries that are committed */
    struct log log;
    struct watch watch;
};

struct store {
    struct store_options options;
    char *folder, *manifest_path, *data_folder;

    /* While `is_locked`, the state is current, and only the lock's holder changes it. */
    pthread_mutex_t state_mutex;
    struct state state;
    bool is_locked;
    struct vfs_file *pin; /* while it is open no file is removed, so mapping them can wait */

    struct store_scan *_Atomic spare_getter; /* left by a closed view for the next */

    /* For the holder of the commit lock. */
    pthread_mutex_t commit_mutex;
    struct vfs_file *lock_file;
    uint64_t durable_sequence; /* of the last manifest known to have reached the disk */
    uint64_t written_log_id;

    /* Writes that wait for their turn; see group.c. */
    pthread_mutex_t queue_mutex;
    pthread_cond_t queue_changed;
    struct write_request *queue_head, *queue_tail;
};

int state_refresh(const struct store *store, struct state *state, struct error *err);

/* The same for a reader that will ask again: far quicker while nothing changes. */
int state_follow(const struct store *store, struct state *state, struct error *err);
void state_release(struct state *state);

/* Starts the state's log and memstore afresh, to be replayed by the next refresh. */
void state_forget_log(struct state *state);

/* Opens the files of a decoded manifest, sharing those that the state has. */
int state_open_files(const struct store *store, const struct state *state,
                     struct manifest *manifest, struct error *err);

/* Takes over a manifest whose files are open. */
void state_adopt(struct state *state, struct manifest *manifest);

static inline uint64_t state_sequence(const struct state *state)
{
    return state->manifest->sequence + state->log.record_count;
}

static inline int64_t state_last_timestamp(const struct state *state)
{
    int64_t logged = state->log.last_timestamp, committed = state->manifest->last_timestamp;
    return logged > committed ? logged : committed;
}

/* The store's clock: the time, but later than `last`. */
int64_t store_next_timestamp(const struct store *store, int64_t last);

/* Not 0, and in practice never the same twice. */
uint64_t store_random_id(void);

#endif
