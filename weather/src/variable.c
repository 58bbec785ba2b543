#include "weather/variable.h"

/* clang-format off */
const struct wx_variable wx_variables[WX_VARIABLE_COUNT] = {
#define ROW(id, name, unit, title, aggregate, daily) [id] = { name, unit, title, aggregate, daily }
#define OWN(id, name, unit, title, aggregate) ROW(id, name, unit, title, aggregate, id)
    ROW(WX_TEMPERATURE,        "temperature",        "°C",      "Air temperature",       WX_MEAN, WX_MEAN_TEMP),
    OWN(WX_WET_BULB_TEMP,      "wet_bulb_temp",      "°C",      "Wet-bulb temperature",  WX_MEAN),
    OWN(WX_DEW_POINT,          "dew_point",          "°C",      "Dew point",             WX_MEAN),
    OWN(WX_MAX_TEMP,           "max_temp",           "°C",      "Maximum temperature",   WX_MEAN),
    OWN(WX_MIN_TEMP,           "min_temp",           "°C",      "Minimum temperature",   WX_MEAN),
    OWN(WX_MEAN_TEMP,          "mean_temp",          "°C",      "Mean temperature",      WX_MEAN),
    OWN(WX_PRECIPITATION,      "precipitation",      "mm",      "Precipitation",         WX_TOTAL),
    OWN(WX_PRECIPITATION_6H,   "precipitation_6h",   "mm",      "6-hour precipitation",  WX_NOT_AGGREGATED),
    OWN(WX_EVAPORATION,        "evaporation",        "mm",      "Evaporation",           WX_TOTAL),
    ROW(WX_HUMIDITY,           "humidity",           "%",       "Relative humidity",     WX_MEAN, WX_MEAN_HUMIDITY),
    OWN(WX_MEAN_HUMIDITY,      "mean_humidity",      "%",       "Mean humidity",         WX_MEAN),
    OWN(WX_MIN_HUMIDITY,       "min_humidity",       "%",       "Minimum humidity",      WX_MEAN),
    OWN(WX_PRESSURE,           "pressure",           "hPa",     "Station pressure",      WX_MEAN),
    OWN(WX_SEA_LEVEL_PRESSURE, "sea_level_pressure", "hPa",     "Sea-level pressure",    WX_MEAN),
    ROW(WX_WIND_SPEED,         "wind_speed",         "m/s",     "Wind speed",            WX_MEAN, WX_MEAN_WIND_SPEED),
    OWN(WX_MEAN_WIND_SPEED,    "mean_wind_speed",    "m/s",     "Mean wind speed",       WX_MEAN),
    OWN(WX_WIND_GUST,          "wind_gust",          "m/s",     "Wind gust",             WX_MAXIMUM),
    OWN(WX_WIND_DIRECTION,     "wind_direction",     "degrees", "Wind direction",        WX_VECTOR_MEAN),
    OWN(WX_WIND_CALM,          "wind_calm",          "",        "Calm reported",         WX_NOT_AGGREGATED),
    OWN(WX_SUNSHINE,           "sunshine",           "h",       "Sunshine",              WX_TOTAL),
    OWN(WX_RADIATION,          "radiation",          "MJ/m²",   "Global radiation",      WX_TOTAL),
    OWN(WX_CLOUD_COVER,        "cloud_cover",        "tenths",  "Cloud cover",           WX_MEAN),
    OWN(WX_VISIBILITY,         "visibility",         "km",      "Visibility",            WX_MEAN),
    OWN(WX_SNOWFALL,           "snowfall",           "cm",      "Snowfall",              WX_TOTAL),
    OWN(WX_SNOW_DEPTH,         "snow_depth",         "cm",      "Snow depth",            WX_MEAN),
};
/* clang-format on */

int wx_variable_find(struct slice name)
{
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        if (slice_equal(name, slice_from(wx_variables[id].name)))
            return id;
    return -1;
}
