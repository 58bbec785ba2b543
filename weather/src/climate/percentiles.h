/* Daily values against the percentiles of their calendar day. */
#ifndef WEATHER_CLIMATE_PERCENTILES_H
#define WEATHER_CLIMATE_PERCENTILES_H

#include "base/arena.h"
#include "weather/normals.h"

struct day_pools;

/* Pools, for each day of a 365-day year, the base period's values of the five days around it.
 * `days` holds whole years and is borrowed. Fails with ERR_INPUT if a pool is too thin. */
int day_pools_new(struct wx_series days, struct wx_base base, struct arena *arena,
                  struct day_pools **out, struct error *err);

/* Sets out[i] to 1 if day i lies beyond the percentile (above one over 50, else below), to 0 if
 * not, or to NAN if it is missing. With `bootstrap`, a day of the base period is judged without
 * its own year, once with each other year doubled in its place, and gets the mean verdict. */
void day_pools_judge(const struct day_pools *pools, double percentile, bool bootstrap, double *out);

#endif
