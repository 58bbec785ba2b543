/* One station's values through time, in batches. */
#ifndef QUERY_SERIES_H
#define QUERY_SERIES_H

#include "query/result.h"
#include "query/time.h"

struct store_view;

/* Only months and years have the last three: VAR_min, VAR_max and VAR_days. */
enum query_statistic { QUERY_VALUE, QUERY_MIN, QUERY_MAX, QUERY_DAYS, QUERY_STATISTIC_COUNT };

/* By day, month or year, `variable` stands for its wx_variable.daily. */
struct query_field {
    enum wx_variable_id variable;
    enum query_statistic statistic;
};

enum { QUERY_MAX_FIELDS = WX_VARIABLE_COUNT * QUERY_STATISTIC_COUNT };

struct query_series_request {
    const char *station; /* an id */
    enum query_resolution by;
    struct query_range range; /* a day, month or year is read if the range touches it */
    const struct query_field *fields;
    size_t field_count;
};

/* Stored rows, in order of time. A time with no row is not there. */
struct query_batch {
    size_t count;
    const wx_stamp *stamps;
    /* values[field][row], or QUERY_MISSING. A count of days is a multiple of WX_ONE too. */
    const wx_value *const *values;
};

struct query_series;

/* The request is copied. An unknown station has no rows. */
int query_series_open(struct store_view *view, const struct query_series_request *request,
                      struct query_series **out, struct error *err);
/* Returns 1, or 0 at the end. The batch lasts until the next call. */
int query_series_next(struct query_series *series, struct query_batch *out, struct error *err);
void query_series_close(struct query_series *series);

#endif
