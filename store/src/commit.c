#include "commit.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sweep.h"

static int lock_file(struct store *store, struct error *err)
{
    struct vfs *fs = store->options.fs;
    char *path = xasprintf("%s/LOCK", store->folder);
    int rc = fs->open(fs, path, VFS_UPDATE, &store->lock_file, err);
    if (rc == ERR_NOT_FOUND && (rc = vfs_make_folders(fs, store->folder, err)) == 0)
        rc = fs->open(fs, path, VFS_UPDATE, &store->lock_file, err);
    free(path);
    return rc < 0 ? rc : fs->lock(store->lock_file, VFS_LOCK_EXCLUSIVE, true, err);
}

static int publish(struct store *store, struct manifest *draft, struct error *err)
{
    struct vfs *fs = store->options.fs;
    struct state *state = &store->state;
    bool ends_log = draft->log_id != state->manifest->log_id;
    draft->sequence = 1 + (ends_log ? state_sequence(state) : state->manifest->sequence);
    draft->last_timestamp = MAX(draft->last_timestamp, state_last_timestamp(state));

    struct buf bytes = { 0 };
    struct manifest *manifest = NULL;
    manifest_encode(draft, &bytes);
    int rc = manifest_decode(buf_slice(&bytes), store->manifest_path, &manifest, err);
    buf_release(&bytes);
    if (rc == 0)
        rc = state_open_files(store, state, manifest, err);
    for (size_t i = 0; rc == 0 && i < manifest->file_count; i++)
        if (!manifest_find_file(state->manifest, manifest->files[i].id))
            rc = hfile_map(manifest->files[i].hfile, err);
    if (rc == 0)
        rc = vfs_replace_file(fs, store->manifest_path, manifest->bytes, err);
    if (rc < 0) {
        manifest_close(manifest);
        return rc;
    }
    store->durable_sequence = manifest->sequence;
    pthread_mutex_lock(&store->state_mutex);
    state_adopt(state, manifest);
    pthread_mutex_unlock(&store->state_mutex);
    return 0;
}

/* Any folder on the way may have been made by a process that died before it synced the name. One
 * further up that cannot be synced was not ours to write in either. */
static int sync_ancestors(struct vfs *fs, const char *folder, struct error *err)
{
    char *path = xstrdup(folder);
    for (char *slash; (slash = strrchr(path, '/')) && slash > path;) {
        *slash = '\0';
        vfs_sync_parent(fs, path, err);
    }
    free(path);
    return vfs_sync_parent(fs, folder, err);
}

/* Whoever renamed the manifest into place may have died before syncing its name, or before making
 * the data folder. Nothing may be acknowledged or removed on its strength until both are done. */
static int make_durable(struct store *store, struct error *err)
{
    struct vfs *fs = store->options.fs;
    if (store->state.manifest->bytes.size == 0) {
        TRY(sync_ancestors(fs, store->folder, err));
        struct manifest *first = manifest_new();
        int rc = publish(store, first, err);
        manifest_close(first);
        TRY(rc);
    } else if (store->durable_sequence == store->state.manifest->sequence) {
        return 0;
    }
    store->durable_sequence = 0;
    int rc = fs->make_folder(fs, store->data_folder, err);
    if (rc < 0 && rc != ERR_EXISTS)
        return rc;
    TRY(fs->sync_folder(fs, store->folder, err));
    store->durable_sequence = store->state.manifest->sequence;
    return 0;
}

int commit_lock(struct store *store, struct error *err)
{
    pthread_mutex_lock(&store->commit_mutex);
    int rc = lock_file(store, err);
    if (rc >= 0) {
        pthread_mutex_lock(&store->state_mutex);
        rc = state_refresh(store, &store->state, err);
        store->is_locked = rc == 0;
        pthread_mutex_unlock(&store->state_mutex);
    }
    if (rc == 0)
        rc = make_durable(store, err);
    if (rc < 0)
        commit_unlock(store);
    return rc;
}

void commit_unlock(struct store *store)
{
    struct state *state = &store->state;
    pthread_mutex_lock(&store->state_mutex);
    /* Entries that were added but not committed cannot be taken out again. */
    if (store->is_locked && memstore_count(state->memstore) != state->memstore_count)
        state_forget_log(state);
    store->is_locked = false;
    pthread_mutex_unlock(&store->state_mutex);
    vfs_close_after(store->options.fs, store->lock_file, ERR_IO, NULL);
    store->lock_file = NULL;
    pthread_mutex_unlock(&store->commit_mutex);
}

int store_pause_commits(struct store *store, struct error *err)
{
    return commit_lock(store, err);
}

void store_resume_commits(struct store *store)
{
    commit_unlock(store);
}

int commit_edit(struct store *store, manifest_editor *edit, void *context, struct error *err)
{
    const struct manifest *current = store->state.manifest;
    struct manifest *draft;
    TRY(manifest_decode(current->bytes, store->manifest_path, &draft, err));
    manifest_open_files(draft, current, store->options.fs, store->data_folder);
    int rc = edit(store, draft, context, err);
    if (rc == 0)
        rc = publish(store, draft, err);
    manifest_close(draft);
    if (rc == 0)
        sweep_files(store);
    return MIN(rc, 0);
}

int commit_change(struct store *store, enum commit_preparation preparation, manifest_editor *edit,
                  void *context, struct error *err)
{
    TRY(commit_lock(store, err));
    int rc = preparation == FLUSH_FIRST ? commit_flush(store, err) : 0;
    if (rc == 0)
        rc = commit_edit(store, edit, context, err);
    commit_unlock(store);
    return rc;
}
