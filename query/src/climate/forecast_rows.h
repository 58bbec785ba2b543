/* Forecasts as rows of text: fitting them, reading them back, and writing them as a result. */
#ifndef QUERY_CLIMATE_FORECAST_ROWS_H
#define QUERY_CLIMATE_FORECAST_ROWS_H

#include "query/forecast.h"
#include "weather/forecast.h"

struct forecast_task {
    const char *station, *variable;
    const char *unit; /* may be NULL */
    struct wx_series months;
    struct wx_forecast_options options;
};

/* Adds the task's rows: the stored ones if they came from these very months and options, or else
 * new ones. */
int forecast_rows_add(const struct query_call *call, const struct forecast_task *task,
                      struct query_forecast_rows *rows, struct error *err);

/* Adds the stored rows whose keys begin with `prefix`. */
int forecast_rows_read(const struct query_call *call, struct slice prefix,
                       struct query_forecast_rows *rows, struct error *err);

/* Writes the tables `rows`, `models`, `coefficients` and `skipped`. */
int forecast_rows_write(const struct query_call *call, struct query_forecast_rows rows,
                        struct error *err);

#endif
