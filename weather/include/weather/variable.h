/* The quantities that Isobar stores, and the numbers that hold them. */
#ifndef WEATHER_VARIABLE_H
#define WEATHER_VARIABLE_H

#include <stdint.h>

#include "base/slice.h"

/* A value in its variable's unit, times 10^WX_SCALE. One fixed scale makes sums exact and
 * comparisons plain. Twelve decimals are far more than any instrument gives, and leave room for
 * the sum of a day of minutes. */
typedef int64_t wx_value;
enum { WX_SCALE = 12 };
#define WX_ONE INT64_C(1000000000000)

/* In the order in which queries list them. */
enum wx_variable_id {
    WX_TEMPERATURE,
    WX_WET_BULB_TEMP,
    WX_DEW_POINT,
    WX_MAX_TEMP,
    WX_MIN_TEMP,
    WX_MEAN_TEMP,
    WX_PRECIPITATION,
    WX_PRECIPITATION_6H,
    WX_EVAPORATION,
    WX_HUMIDITY,
    WX_MEAN_HUMIDITY,
    WX_MIN_HUMIDITY,
    WX_PRESSURE,
    WX_SEA_LEVEL_PRESSURE,
    WX_WIND_SPEED,
    WX_MEAN_WIND_SPEED,
    WX_WIND_GUST,
    WX_WIND_DIRECTION, /* above 0, up to 360, which is north */
    WX_WIND_CALM,      /* 1, in place of a direction, where the source reports a calm */
    WX_SUNSHINE,
    WX_RADIATION,
    WX_CLOUD_COVER,
    WX_VISIBILITY,
    WX_SNOWFALL,
    WX_SNOW_DEPTH,
    WX_VARIABLE_COUNT
};

/* How days make a month, and months a year. */
enum wx_aggregate { WX_MEAN, WX_TOTAL, WX_MAXIMUM, WX_VECTOR_MEAN, WX_NOT_AGGREGATED };

struct wx_variable {
    const char *name, *unit, *title;
    enum wx_aggregate aggregate;
    /* The variable that holds this one's daily, monthly and yearly values. A day has one mean
     * temperature, so `temperature` points to `mean_temp`; most point to themselves. */
    enum wx_variable_id daily;
};

extern const struct wx_variable wx_variables[WX_VARIABLE_COUNT];

/* The id of the variable with this name, or -1. */
int wx_variable_find(struct slice name);

#endif
