/* The parts of the `forecast` operation that the batch program needs. A forecast takes one form,
 * whether it has just been fitted or was stored: that of rows of the `forecasts` table, which
 * docs/tables.md describes. */
#ifndef QUERY_FORECAST_H
#define QUERY_FORECAST_H

#include "query/operation.h"
#include "query/station.h"
#include "store/store.h"
#include "weather/series.h"

extern const struct query_operation query_operation_forecast;

/* A list in the call's arena. A row's cells are in order of qualifier. */
struct query_forecast_row {
    struct store_row row;
    struct query_forecast_row *next;
};

struct query_forecast_rows {
    struct query_forecast_row *first, *last;
};

/* Fails with ERR_USAGE if the call's arguments could suit no data. It reads nothing. */
int query_forecast_check(const struct query_call *call, struct error *err);

/* Adds the rows of each variable that the call asks for and the station has. Where the data allow
 * no forecast, the one row has a `reason`. */
int query_forecast_station(const struct query_call *call, const struct query_station *station,
                           struct query_forecast_rows *rows, struct error *err);

/* Answers the call for a series from elsewhere, with `name` in place of a station. */
int query_forecast_series(const struct query_call *call, const char *name, struct wx_series months,
                          struct error *err);

#endif
