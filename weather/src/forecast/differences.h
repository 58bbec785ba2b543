/* Tests that choose how often to difference a monthly series. Missing months are left out. */
#ifndef WEATHER_FORECAST_DIFFERENCES_H
#define WEATHER_FORECAST_DIFFERENCES_H

#include "base/arena.h"
#include "weather/sarima.h"

/* From 0 to 1: the share of the detrended variance that an STL decomposition finds seasonal. */
double seasonal_strength(struct wx_series months, struct arena *arena);

/* The KPSS statistic. It is large where the series wanders from its mean. */
double kpss_statistic(struct wx_series months, struct arena *arena);

/* An order with only d and D set. */
struct wx_sarima_order choose_differences(struct wx_series months);

#endif
