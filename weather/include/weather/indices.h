/* The ETCCDI climate indices and the Standardised Precipitation Index, as docs/indices.md defines
 * them. */
#ifndef WEATHER_INDICES_H
#define WEATHER_INDICES_H

#include "base/arena.h"
#include "weather/normals.h"

enum wx_index_input { WX_TX, WX_TN, WX_RR, WX_DAILY_RANGE, WX_INDEX_INPUT_COUNT };

/* A month with more missing days has no index; nor has a year with more, or with such a month. */
enum { WX_INDEX_MONTH_GAPS = 3, WX_INDEX_YEAR_GAPS = 15 };

struct wx_indices;
struct wx_index;

/* Gives each day a score, or NAN if it does not count; or fails if the base period is too thin. */
typedef int wx_day_scorer(struct wx_indices *station, const struct wx_index *index, double *scores,
                          struct error *err);

/* An index scores each day, then sums up the scores of a month or a year. */
struct wx_index {
    const char *name, *unit, *title;
    enum wx_index_input input;
    enum { WX_YEARLY = 1, WX_MONTHLY = 2 } steps; /* as bits */
    enum { WX_SCORE_SUM, WX_SCORE_MEAN, WX_SCORE_MAX, WX_SCORE_MIN, WX_SCORE_SPI } summary;
    wx_day_scorer *score;
    double parameter; /* a threshold, a percentile, or SPI's number of months */
};

enum { WX_INDEX_COUNT = 29 };
extern const struct wx_index wx_index_table[WX_INDEX_COUNT];

/* Takes daily series, any of which may be empty. The result, and all that it returns, lives in
 * `arena`. Work that indices share is done once, when first needed. */
struct wx_indices *wx_indices_new(struct wx_series max_temp, struct wx_series min_temp,
                                  struct wx_series precipitation, struct wx_base base,
                                  struct arena *arena);

/* The whole years that the inputs touch. Every result spans them. */
struct wx_years wx_indices_years(const struct wx_indices *station);

/* The days of each year, or month, on which an input has no value. */
struct wx_series wx_indices_gaps(struct wx_indices *station, enum wx_index_input input,
                                 bool monthly);

/* Fails with ERR_INPUT and the reason if the base period is too thin for this index. */
int wx_indices_compute(struct wx_indices *station, const struct wx_index *index, bool monthly,
                       struct wx_series *out, struct error *err);

#endif
