/* An invented station, and what it reports. Time is counted in slots: the readings at 00, 12 and
 * 18 UTC of each day since the start of WX_SAMPLE_FIRST_YEAR. */
#ifndef WEATHER_SAMPLE_STATION_H
#define WEATHER_SAMPLE_STATION_H

#include "weather/sample.h"

enum { SLOTS_PER_DAY = 3 };

/* In the order of INMET's full export. */
enum sample_column {
    RAIN,
    DRY_BULB,
    WET_BULB,
    MAX_TEMP,
    MIN_TEMP,
    HUMIDITY,
    PRESSURE,
    SEA_PRESSURE,
    WIND_CODE,
    WIND_SPEED,
    SUNSHINE,
    CLOUD,
    EVAPORATION,
    MEAN_TEMP,
    MEAN_HUMIDITY,
    MEAN_WIND,
    COLUMN_COUNT
};

struct sample_column_facts {
    const char *heading;
    int decimals;
    unsigned hours;        /* bit i: reported in the day's slot i */
    double without_sensor; /* the share of years that lack it, where gaps are common */
};

extern const struct sample_column_facts wx_sample_columns[COLUMN_COUNT];

struct sample_station {
    uint64_t key; /* of its noise */
    enum wx_sample_gaps gaps;
    double latitude, longitude, altitude_m;
    double temperature, seasonal_swing, daily_swing, humidity, wind_speed, wind_octant;
};

struct sample_report {
    unsigned present; /* a bit for each column */
    double values[COLUMN_COUNT];
};

struct sample_station wx_sample_station(const struct wx_sample *sample, int index);
void wx_sample_report(const struct sample_station *station, uint64_t slot,
                      struct sample_report *out);

#endif
