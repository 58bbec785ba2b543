/* Opening and closing stores and views. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "commit.h"
#include "sweep.h"
#include "view.h"

enum {
    DEFAULT_MEMSTORE_BYTES = 32 << 20,
    DEFAULT_REGION_BYTES = 256 << 20,
    DEFAULT_BLOCK_BYTES = 4 << 10,
    LONG_LOG_BYTES = 128 << 10, /* which the next process would take a millisecond to replay */
};

static struct store_options with_defaults(struct store_options given)
{
    return (struct store_options){
        .fs = given.fs ? given.fs : vfs_system(),
        .memstore_bytes = given.memstore_bytes ? given.memstore_bytes : DEFAULT_MEMSTORE_BYTES,
        .region_bytes = given.region_bytes ? given.region_bytes : DEFAULT_REGION_BYTES,
        .block_bytes = given.block_bytes ? MIN(given.block_bytes, GENERAL_MAX_BLOCK_BYTES)
                                         : DEFAULT_BLOCK_BYTES,
        .block_rows = given.block_rows ? MIN(given.block_rows, STORE_BATCH_ROWS) : STORE_BATCH_ROWS,
        .now_ms = given.now_ms ? given.now_ms : clock_wall_ms,
        .brief = given.brief,
    };
}

struct store *store_open(const char *folder, const struct store_options *options)
{
    struct store *store = xcalloc(1, sizeof *store);
    store->options = with_defaults(options ? *options : (struct store_options){ 0 });
    store->folder = xstrdup(folder);
    store->manifest_path = xasprintf("%s/MANIFEST", folder);
    store->data_folder = xasprintf("%s/data", folder);
    pthread_mutex_init(&store->state_mutex, NULL);
    pthread_mutex_init(&store->commit_mutex, NULL);
    pthread_mutex_init(&store->queue_mutex, NULL);
    pthread_cond_init(&store->queue_changed, NULL);
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    /* If this fails, the log still holds everything. */
    const struct log *log = &store->state.log;
    if (log->id == store->written_log_id && log->offset > LONG_LOG_BYTES)
        store_flush(store, &(struct error){ "" });
    store_scan_close(store->spare_getter);
    state_release(&store->state);
    vfs_close_after(store->options.fs, store->pin, ERR_IO, NULL);
    pthread_mutex_destroy(&store->state_mutex);
    pthread_mutex_destroy(&store->commit_mutex);
    pthread_mutex_destroy(&store->queue_mutex);
    pthread_cond_destroy(&store->queue_changed);
    free(store->folder);
    free(store->manifest_path);
    free(store->data_folder);
    free(store);
}

static struct store_view *view_new(struct store *store)
{
    const struct state *state = &store->state;
    struct store_view *view = xmalloc(sizeof *view);
    *view = (struct store_view){
        .store = store,
        .manifest = manifest_share(state->manifest),
        .memstore = memstore_share(state->memstore),
        .memstore_count = state->memstore_count,
        .sequence = state_sequence(state),
        .now_ms = store->options.now_ms(),
    };
    return view;
}

struct store_view *view_of_writer(struct store *store)
{
    struct store_view *view = view_new(store);
    view->memstore_count = memstore_count(view->memstore);
    return view;
}

static int catch_up(struct store *store, struct error *err)
{
    if (!store->options.brief)
        return state_follow(store, &store->state, err);
    if (!store->pin && !store->state.manifest)
        store->pin = sweep_hold_off(store);
    return state_refresh(store, &store->state, err);
}

int store_view_open(struct store *store, struct store_view **out, struct error *err)
{
    pthread_mutex_lock(&store->state_mutex);
    int rc = store->is_locked ? 0 : catch_up(store, err);
    if (rc >= 0)
        *out = view_new(store);
    pthread_mutex_unlock(&store->state_mutex);
    return rc;
}

void store_view_close(struct store_view *view)
{
    if (!view)
        return;
    view_release_getter(view);
    manifest_close(view->manifest);
    memstore_close(view->memstore);
    arena_release(&view->arena);
    free(view);
}

int store_view_is_stale(struct store_view *view, struct error *err)
{
    struct store_view *now = NULL;
    TRY(store_view_open(view->store, &now, err));
    /* The manifests tell apart a store that was removed and made anew. */
    bool stale = now->sequence != view->sequence ||
                 (now->manifest != view->manifest && now->manifest->bytes.size);
    store_view_close(now);
    return stale;
}

uint64_t store_view_sequence(const struct store_view *view)
{
    return view->sequence;
}
