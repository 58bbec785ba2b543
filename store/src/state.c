#include "state.h"

#include <stdlib.h>
#include <sys/random.h>

#include "base/memory.h"

enum { MAX_MANIFEST_BYTES = 1 << 30 };

uint64_t store_random_id(void)
{
    uint64_t id = 0;
    while (id == 0)
        if (getentropy(&id, sizeof id) < 0)
            abort();
    return id;
}

int64_t store_next_timestamp(const struct store *store, int64_t last)
{
    int64_t now = store->options.now_ms();
    return MAX(now, last + 1);
}

static void close_watched_files(struct watch *watch)
{
    vfs_close_after(watch->fs, watch->manifest, ERR_IO, NULL);
    vfs_close_after(watch->fs, watch->log, ERR_IO, NULL);
    watch->manifest = watch->log = NULL;
}

void state_release(struct state *state)
{
    close_watched_files(&state->watch);
    manifest_close(state->manifest);
    memstore_close(state->memstore);
}

void state_forget_log(struct state *state)
{
    memstore_close(state->memstore);
    state->memstore = memstore_new();
    state->memstore_count = 0;
    state->log = (struct log){ .id = state->manifest->log_id };
}

void state_adopt(struct state *state, struct manifest *manifest)
{
    close_watched_files(&state->watch);
    state->watch.fs = NULL;
    manifest_close(state->manifest);
    state->manifest = manifest;
    if (!state->memstore || state->log.id != manifest->log_id)
        state_forget_log(state);
}

/* Returns 1 if the file holds this manifest, or 0. */
static int holds_manifest(struct vfs *fs, struct vfs_file *file, const struct manifest *manifest,
                          struct error *err)
{
    char stamp[MANIFEST_STAMP_BYTES];
    int count = (int)fs->read(file, 0, stamp, sizeof stamp, err);
    TRY(count);
    return count == sizeof stamp &&
           slice_starts_with(manifest->bytes, slice_of(stamp, sizeof stamp));
}

/* Returns 1 if the manifest on disk is still this one, or 0. */
static int is_current(const struct store *store, const struct manifest *manifest, struct error *err)
{
    struct vfs *fs = store->options.fs;
    struct vfs_file *file;
    int rc = fs->open(fs, store->manifest_path, VFS_READ, &file, err);
    if (rc < 0)
        return rc == ERR_NOT_FOUND ? 0 : rc;
    return vfs_close_after(fs, file, holds_manifest(fs, file, manifest, err), err);
}

/* Leaves `out` empty if the store does not exist yet. The data folder is made after the first
 * manifest, so a lost manifest is never taken for an empty store, whose sweep would remove all. */
static int read_manifest_file(const struct store *store, struct buf *out, struct error *err)
{
    struct vfs *fs = store->options.fs;
    int rc = vfs_read_file(fs, store->manifest_path, MAX_MANIFEST_BYTES, out, err);
    if (rc == ERR_NOT_FOUND) {
        rc = fs->stat(fs, store->data_folder, &(struct vfs_stat){ 0 }, err);
        if (rc < 0)
            return rc == ERR_NOT_FOUND ? 0 : rc;
        rc = vfs_read_file(fs, store->manifest_path, MAX_MANIFEST_BYTES, out, err);
    }
    if (rc == ERR_NOT_FOUND || (rc == 0 && out->size == 0))
        return error_set(err, ERR_CORRUPT, "%s is missing or empty", store->manifest_path);
    return rc;
}

int state_open_files(const struct store *store, const struct state *state,
                     struct manifest *manifest, struct error *err)
{
    manifest_open_files(manifest, state->manifest, store->options.fs, store->data_folder);
    for (size_t i = 0; i < manifest->file_count && !store->pin; i++) {
        /* A missing file fails only those who read it. */
        int rc = hfile_map(manifest->files[i].hfile, err);
        if (rc < 0 && rc != ERR_CORRUPT)
            return rc;
    }
    return 0;
}

static int load_manifest(const struct store *store, struct state *state, struct error *err)
{
    struct buf bytes = { 0 };
    struct manifest *manifest = NULL;
    int rc = read_manifest_file(store, &bytes, err);
    if (rc == 0 && bytes.size == 0)
        manifest = manifest_new();
    else if (rc == 0)
        rc = manifest_decode(buf_slice(&bytes), store->manifest_path, &manifest, err);
    if (rc == 0)
        rc = state_open_files(store, state, manifest, err);
    buf_release(&bytes);
    if (rc == 0)
        state_adopt(state, manifest);
    else
        manifest_close(manifest);
    return rc;
}

static int catch_up_with_log(const struct store *store, struct state *state, struct error *err)
{
    if (!state->log.id)
        return 0;
    int rc = log_replay(&state->log, store->options.fs, store->data_folder, state->memstore, err);
    if (rc < 0)
        state_forget_log(state);
    state->memstore_count = memstore_count(state->memstore);
    return rc;
}

int state_refresh(const struct store *store, struct state *state, struct error *err)
{
    /* A log or file that has gone is an error only if the manifest still names it afterwards. */
    for (;;) {
        if (state->manifest) {
            struct error log_error;
            int log_rc = catch_up_with_log(store, state, &log_error);
            int current = is_current(store, state->manifest, err);
            TRY(current);
            if (current && log_rc < 0)
                *err = log_error;
            if (current)
                return log_rc;
        }
        int rc = load_manifest(store, state, err);
        if (rc != 0 || state->manifest->bytes.size == 0)
            return rc;
    }
}

/* If the file is still the state's manifest once open, it was that when `seen` was taken too. */
static bool open_watched_files(const struct store *store, struct state *state)
{
    struct vfs *fs = store->options.fs;
    struct watch *watch = &state->watch;
    struct error ignored;
    if (!fs->is_local || !fs->is_local(fs, store->manifest_path) ||
        fs->stat(fs, store->manifest_path, &watch->seen, &ignored) < 0 ||
        fs->open(fs, store->manifest_path, VFS_READ, &watch->manifest, &ignored) < 0 ||
        holds_manifest(fs, watch->manifest, state->manifest, &ignored) != 1)
        return false;
    if (!state->log.id)
        return true;
    char *path = log_path(store->data_folder, state->log.id);
    int rc = fs->open(fs, path, VFS_READ, &watch->log, &ignored);
    free(path);
    return rc == 0;
}

static bool is_unchanged(const struct store *store, const struct state *state)
{
    const struct watch *watch = &state->watch;
    struct vfs_stat now;
    struct error ignored;
    return watch->manifest &&
           (!watch->log || log_is_caught_up(&state->log, watch->fs, watch->log)) &&
           watch->fs->stat(watch->fs, store->manifest_path, &now, &ignored) == 0 &&
           now.identity == watch->seen.identity && now.size_bytes == watch->seen.size_bytes &&
           now.modified_ms == watch->seen.modified_ms;
}

int state_follow(const struct store *store, struct state *state, struct error *err)
{
    if (is_unchanged(store, state))
        return 0;
    TRY(state_refresh(store, state, err));
    if (!state->watch.fs) {
        state->watch.fs = store->options.fs;
        if (!open_watched_files(store, state))
            close_watched_files(&state->watch);
    }
    return 0;
}
