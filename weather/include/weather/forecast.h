/* A monthly forecast, with what a reader needs to judge it: climatology, and how both would have
 * done on the past. */
#ifndef WEATHER_FORECAST_H
#define WEATHER_FORECAST_H

#include "weather/sarima.h"
#include "weather/variable.h"

enum wx_transform { WX_UNTRANSFORMED, WX_LOG, WX_SQRT };
#define WX_TRANSFORM_NAMES "none|log|sqrt"

enum {
    WX_FORECAST_MAX_MONTHS = 120,
    WX_CLIMATOLOGY_YEARS = 30,
    WX_BACKTEST_ORIGINS = 8,
    WX_BACKTEST_MONTHS = 12,
};

struct wx_forecast_options {
    int months;
    struct wx_sarima_order order;
    bool search; /* for an order, in place of the one above */
    enum wx_transform transform;
    double lowest, highest; /* what is possible; forecasts and their bounds stop there */
    double deadline_s;      /* as in wx_sarima_options */
};

/* A year of (1,0,1)(0,1,1), with no transform and no limits. */
struct wx_forecast_options wx_forecast_defaults(void);

/* The same, within the variable's natural limits, and on square roots for rain and snow. */
struct wx_forecast_options wx_forecast_defaults_for(enum wx_variable_id variable);

struct wx_forecast_month {
    double value; /* the median, which without a transform is also the mean */
    double low95, high95;
    double climatology; /* the mean of the calendar month's last WX_CLIMATOLOGY_YEARS values */
    double fitted_mean, fitted_error; /* on the transformed scale, and not limited */
};

/* The model was fitted again without each of the last years, and forecast that year. */
struct wx_backtest {
    int origins, months;             /* if 0, the rest is NAN */
    double error, climatology_error; /* mean absolute */
    double coverage;                 /* the share of months within the 95% interval */
};

struct wx_forecast {
    struct wx_sarima model;
    struct wx_backtest backtest;
    struct wx_forecast_month months[WX_FORECAST_MAX_MONTHS]; /* from the end of the series */
};

/* Fails with ERR_INPUT and the reason where the data allow no forecast. */
int wx_forecast(struct wx_series months, const struct wx_forecast_options *options,
                struct wx_forecast *out, struct error *err);

#endif
