#ifndef WEATHER_FORECAST_FIT_H
#define WEATHER_FORECAST_FIT_H

#include "weather/sarima.h"

/* Fails, saying why, for a series that can support no seasonal model at all. */
int sarima_check_series(struct wx_series months, struct error *err);

#endif
