#include "web/snapshots.h"

#include <stdlib.h>

#include "base/memory.h"

/* A view keeps what it hands out, so none lives for ever. */
enum { MOST_USES = 1 << 14, MOST_CACHE_BYTES = 1 << 20 };

static void free_snapshot(struct snapshot *snapshot)
{
    store_view_close(snapshot->view);
    arena_release(&snapshot->stations.arena);
    free(snapshot);
}

static struct snapshot *take_idle(struct snapshots *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct snapshot *snapshot = pool->idle_count ? pool->idle[--pool->idle_count] : NULL;
    pthread_mutex_unlock(&pool->lock);
    return snapshot;
}

int snapshots_take(struct snapshots *pool, struct snapshot **out, struct error *err)
{
    while ((*out = take_idle(pool))) {
        if (store_view_is_stale((*out)->view, err) == 0)
            return 0;
        free_snapshot(*out);
    }
    struct store_view *view;
    TRY(store_view_open(pool->store, &view, err));
    *out = xcalloc(1, sizeof **out);
    (*out)->view = view;
    return 0;
}

void snapshots_give_back(struct snapshots *pool, struct snapshot *snapshot)
{
    pthread_mutex_lock(&pool->lock);
    bool kept = pool->idle_count < SNAPSHOTS_KEPT && ++snapshot->uses < MOST_USES &&
                snapshot->stations.arena.used_bytes < MOST_CACHE_BYTES;
    if (kept)
        pool->idle[pool->idle_count++] = snapshot;
    pthread_mutex_unlock(&pool->lock);
    if (!kept)
        free_snapshot(snapshot);
}

void snapshots_release(struct snapshots *pool)
{
    for (struct snapshot *snapshot; (snapshot = take_idle(pool));)
        free_snapshot(snapshot);
}
