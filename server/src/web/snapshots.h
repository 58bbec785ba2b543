/* Views of the store, kept between requests with the stations that were looked up in them. Opening
 * a view is cheap, but unpacking a station's row would be a quarter of a short query. */
#ifndef SERVER_WEB_SNAPSHOTS_H
#define SERVER_WEB_SNAPSHOTS_H

#include <pthread.h>

#include "query/station.h"
#include "store/store.h"

enum { SNAPSHOTS_KEPT = 16 };

struct snapshot {
    struct store_view *view;
    struct query_station_cache stations;
    int uses;
};

/* Set `store`, initialise `lock`, and zero the rest. Any thread may use it. */
struct snapshots {
    struct store *store;
    pthread_mutex_t lock;
    struct snapshot *idle[SNAPSHOTS_KEPT];
    size_t idle_count;
};

/* Lends a snapshot of all that has been committed by now. */
int snapshots_take(struct snapshots *pool, struct snapshot **out, struct error *err);
void snapshots_give_back(struct snapshots *pool, struct snapshot *snapshot);
void snapshots_release(struct snapshots *pool);

#endif
