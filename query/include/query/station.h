/* Rows of the `stations` table. */
#ifndef QUERY_STATION_H
#define QUERY_STATION_H

#include "query/result.h"
#include "query/time.h"

struct store_view;

/* Text that is not known is NULL. */
struct query_station {
    const char *id, *name, *agency, *clock, *day_rule;
    struct query_cell latitude, longitude, altitude;
    int64_t rows;       /* 0 for a station that only a catalogue lists */
    wx_day first, last; /* if it has rows */
    uint32_t variables; /* bit 1 << id, for each variable observed */
};

/* Finds a station by its id, or else by a name that only it has, without regard to accents or
 * case. Fails with ERR_NOT_FOUND and near matches, or with how to load data. */
int query_station_find(struct store_view *view, const char *id, struct arena *arena,
                       struct query_station *out, struct error *err);

/* Remembers the stations that were found by id in one view. A zeroed one is empty. */
struct query_station_cache {
    struct arena arena;
    const struct query_station *slots[4096];
};

/* As query_station_find, but `out` may borrow from `cache`, which may be NULL. */
int query_station_find_cached(struct store_view *view, struct query_station_cache *cache,
                              const char *id, struct arena *arena, struct query_station *out,
                              struct error *err);

/* Every station, in order of id. */
int query_station_list(struct store_view *view, struct arena *arena, struct query_station **out,
                       size_t *count, struct error *err);

/* The variables, as bits, that the station has in the table of that resolution. */
int query_station_variables(struct store_view *view, const struct query_station *station,
                            enum query_resolution by, uint32_t *out, struct error *err);

#endif
