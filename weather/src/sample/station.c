/* The climate runs from Brazil's equator to its south, and warms slowly. Weather is a few slow
 * drifts (heat, moisture, pressure, wind) that the columns share, plus noise of each column's own,
 * so that the values agree with each other and compress about as well as real ones. */
#include "sample/station.h"

#include <math.h>
#include <stdbool.h>

#include "base/memory.h"
#include "sample/noise.h"

enum { AT_00 = 1, AT_12 = 2, ALWAYS = 7 };

const struct sample_column_facts wx_sample_columns[COLUMN_COUNT] = {
    [RAIN] = { "Precipitacao", 1, AT_12, 0.03 },
    [DRY_BULB] = { "TempBulboSeco", 1, ALWAYS, 0.15 },
    [WET_BULB] = { "TempBulboUmido", 1, ALWAYS, 0.3 },
    [MAX_TEMP] = { "TempMaxima", 1, AT_00, 0.08 },
    [MIN_TEMP] = { "TempMinima", 1, AT_12, 0.08 },
    [HUMIDITY] = { "UmidadeRelativa", 0, ALWAYS, 0.15 },
    [PRESSURE] = { "PressaoAtmEstacao", 1, ALWAYS, 0.45 },
    [SEA_PRESSURE] = { "PressaoAtmMar", 1, ALWAYS, 0.85 },
    [WIND_CODE] = { "DirecaoVento", 0, ALWAYS, 0.2 },
    [WIND_SPEED] = { "VelocidadeVento", 1, ALWAYS, 0.2 },
    [SUNSHINE] = { "Insolacao", 1, AT_00, 0.25 },
    [CLOUD] = { "Nebulosidade", 0, ALWAYS, 0.1 },
    [EVAPORATION] = { "Evaporacao Piche", 1, AT_00, 0.3 },
    [MEAN_TEMP] = { "Temp Comp Media", 2, AT_00, 0.2 },
    [MEAN_HUMIDITY] = { "Umidade Relativa Media", 2, AT_00, 0.2 },
    [MEAN_WIND] = { "Velocidade do Vento Media", 6, AT_00, 0.2 },
};

/* Channels of noise. Each column is its own channel, and has one more for each kind of gap. */
enum {
    SITE = COLUMN_COUNT,
    HEAT,
    MOISTURE,
    AIR_MASS,
    BREEZE,
    RAIN_AMOUNT,
    OUTAGE,
    BLUNDER,
    NO_SENSOR,
    BROKEN_SENSOR = NO_SENSOR + COLUMN_COUNT,
    MISSED_READING = BROKEN_SENSOR + COLUMN_COUNT,
};

#define SLOTS_PER_YEAR (SLOTS_PER_DAY * 365.25)
#define WARMING_PER_YEAR 0.015

/* How far through the daily swing each slot is. */
static const double time_of_day[SLOTS_PER_DAY] = { -0.25, -0.15, 0.85 };

struct sample_station wx_sample_station(const struct wx_sample *sample, int index)
{
    uint64_t key = noise_bits(noise_mix(sample->seed), SITE, (uint64_t)index);
    double south = (double)index / sample->stations;
    double height = pow(noise_uniform(key, SITE, 0), 2);
    return (struct sample_station){
        .key = key,
        .gaps = sample->gaps,
        .latitude = -2 - 28 * south,
        .longitude = -54 + 5 * noise_uniform(key, SITE, 1),
        .altitude_m = 1200 * height,
        .temperature = 27.5 - 7 * south - 5 * height,
        .seasonal_swing = 1 + 4.5 * south,
        .daily_swing = 3.5 + 2.5 * noise_uniform(key, SITE, 2),
        .humidity = 62 + 20 * noise_uniform(key, SITE, 3),
        .wind_speed = 1 + 2.5 * noise_uniform(key, SITE, 4),
        .wind_octant = 8 * noise_uniform(key, SITE, 5),
    };
}

static double clamp(double value, double low, double high)
{
    return MIN(MAX(value, low), high);
}

static double round_to(double value, int steps_per_unit)
{
    return rint(value * steps_per_unit) / steps_per_unit;
}

/* One slot at one station, with the slow terms that its columns share. */
struct moment {
    const struct sample_station *station;
    uint64_t slot;
    double summer;  /* 1 in late January, -1 in late July */
    double climate; /* the temperature to expect on this date */
    double moisture;
};

static double jitter(const struct moment *now, enum sample_column column)
{
    return noise_normal(now->station->key, column, now->slot);
}

static double day_temperature(const struct moment *now, uint64_t slot)
{
    return now->climate + 1.6 * noise_drift(now->station->key, HEAT, slot, 12);
}

static double dry_bulb(const struct moment *now, uint64_t slot)
{
    return day_temperature(now, slot) +
           now->station->daily_swing * time_of_day[slot % SLOTS_PER_DAY] +
           0.9 * noise_normal(now->station->key, DRY_BULB, slot);
}

static void report_temperatures(const struct moment *now, double *values)
{
    double mean = day_temperature(now, now->slot), swing = now->station->daily_swing;
    values[DRY_BULB] = dry_bulb(now, now->slot);
    values[MEAN_TEMP] = round_to(mean + 0.4 * jitter(now, MEAN_TEMP), 50);
    values[MAX_TEMP] = mean + 1.15 * swing + 0.9 * jitter(now, MAX_TEMP);
    values[MIN_TEMP] = mean - swing + 0.9 * jitter(now, MIN_TEMP);

    /* The extremes enclose the day's readings, the next midnight's included. */
    uint64_t midnight = now->slot - now->slot % SLOTS_PER_DAY;
    for (uint64_t slot = midnight; slot <= midnight + SLOTS_PER_DAY; slot++) {
        double reading = dry_bulb(now, slot);
        values[MAX_TEMP] = MAX(values[MAX_TEMP], reading);
        values[MIN_TEMP] = MIN(values[MIN_TEMP], reading);
    }
}

/* Needs the dry bulb. */
static void report_water(const struct moment *now, double *values)
{
    double humidity = now->station->humidity + 8 * now->moisture;
    double afternoon = time_of_day[now->slot % SLOTS_PER_DAY];
    values[HUMIDITY] = clamp(humidity - 20 * afternoon + 5 * jitter(now, HUMIDITY), 10, 100);
    values[MEAN_HUMIDITY] = round_to(clamp(humidity + 3 * jitter(now, MEAN_HUMIDITY), 10, 100), 4);
    values[WET_BULB] =
        values[DRY_BULB] - (100 - values[HUMIDITY]) * (0.045 + 0.0028 * values[DRY_BULB]);
    values[CLOUD] = clamp(5.5 + 2 * now->moisture + 2.2 * jitter(now, CLOUD), 0, 10);
    values[SUNSHINE] = clamp(6.5 - 2.2 * now->moisture + 2 * jitter(now, SUNSHINE), 0, 12.5);
    values[EVAPORATION] = clamp(4 - 1.2 * now->moisture + jitter(now, EVAPORATION), 0, 20);
    values[RAIN] = 0;
    if (now->moisture + 0.7 * jitter(now, RAIN) > 0.5)
        values[RAIN] = -11 * log(1 - noise_uniform(now->station->key, RAIN_AMOUNT, now->slot));
}

static void report_pressures(const struct moment *now, double *values)
{
    values[SEA_PRESSURE] = 1013 - 2.5 * now->summer - 2 * time_of_day[now->slot % SLOTS_PER_DAY] +
                           2.2 * noise_drift(now->station->key, AIR_MASS, now->slot, 12) +
                           0.5 * jitter(now, SEA_PRESSURE);
    values[PRESSURE] = values[SEA_PRESSURE] - 0.112 * now->station->altitude_m;
}

/* Read in whole metres a second until 2000, and in tenths since. */
static double wind_speed(const struct sample_station *station, uint64_t slot)
{
    double speed = station->wind_speed + 0.8 * noise_drift(station->key, BREEZE, slot, 9) +
                   1.1 * noise_normal(station->key, WIND_SPEED, slot);
    bool in_tenths = (double)slot >= (2000 - WX_SAMPLE_FIRST_YEAR) * SLOTS_PER_YEAR;
    return round_to(MAX(speed, 0), in_tenths ? 10 : 1);
}

static void report_wind(const struct moment *now, double *values)
{
    static const int tens_of_degrees[8] = { 5, 9, 14, 18, 23, 27, 32, 36 };
    const struct sample_station *station = now->station;
    int octant = (int)(16 + station->wind_octant + 1.5 * jitter(now, WIND_CODE)) % 8;
    double speed = wind_speed(station, now->slot);
    values[WIND_SPEED] = speed;
    values[WIND_CODE] = speed > 0 ? tens_of_degrees[octant] : 0;
    values[MEAN_WIND] =
        (speed + wind_speed(station, now->slot + 1) + wind_speed(station, now->slot + 2)) / 3;
}

/* Whether `slot` falls in one of the spells of `length` slots that are lost, `share` of them. */
static bool lost(const struct sample_station *station, int channel, uint64_t slot, unsigned length,
                 double share)
{
    return noise_uniform(station->key, channel, slot / length) < share;
}

static bool column_lost(const struct sample_station *station, int column, uint64_t slot)
{
    if (station->gaps == WX_SAMPLE_GAPS_RARE)
        return lost(station, BROKEN_SENSOR + column, slot, 30, 0.001);
    return lost(station, OUTAGE, slot, 550, 0.17) ||
           lost(station, NO_SENSOR + column, slot, 2200,
                wx_sample_columns[column].without_sensor) ||
           lost(station, BROKEN_SENSOR + column, slot, 90, 0.03) ||
           lost(station, MISSED_READING + column, slot, 1, 0.005);
}

static void maybe_blunder(const struct sample_station *station, uint64_t slot,
                          struct sample_report *report)
{
    static const struct {
        enum sample_column column;
        double value;
    } blunders[] = {
        { DRY_BULB, 99.9 },   { DRY_BULB, -9999 }, { HUMIDITY, 150 },
        { PRESSURE, 9999.9 }, { WIND_SPEED, -1 },  { RAIN, -9999 },
    };
    uint64_t which = noise_bits(station->key, BLUNDER, slot) % (1000 * COUNT_OF(blunders));
    if (which < COUNT_OF(blunders)) {
        report->values[blunders[which].column] = blunders[which].value;
        report->present |= 1U << blunders[which].column;
    }
}

void wx_sample_report(const struct sample_station *station, uint64_t slot,
                      struct sample_report *out)
{
    out->present = 0;
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (wx_sample_columns[column].hours >> slot % SLOTS_PER_DAY & 1 &&
            !column_lost(station, column, slot))
            out->present |= 1U << column;

    double years = (double)(slot - slot % SLOTS_PER_DAY) / SLOTS_PER_YEAR;
    double summer = cos(2 * M_PI * (years - 20 / 365.25));
    struct moment now = {
        .station = station,
        .slot = slot,
        .summer = summer,
        .climate =
            station->temperature + station->seasonal_swing * summer + WARMING_PER_YEAR * years,
        .moisture = 0.6 * summer + noise_drift(station->key, MOISTURE, slot, 9),
    };
    report_temperatures(&now, out->values);
    report_water(&now, out->values);
    report_pressures(&now, out->values);
    report_wind(&now, out->values);
    maybe_blunder(station, slot, out);
}
