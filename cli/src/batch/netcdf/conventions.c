#include "batch/netcdf/conventions.h"

#include "base/memory.h"
#include "query/schema.h"
#include "weather/indices.h"

static const struct {
    const char *standard_name;
    const char *daily_method; /* where it is not the variable's own aggregate */
} variables[WX_VARIABLE_COUNT] = {
    [WX_TEMPERATURE] = { "air_temperature", NULL },
    [WX_WET_BULB_TEMP] = { "wet_bulb_temperature", NULL },
    [WX_DEW_POINT] = { "dew_point_temperature", NULL },
    [WX_MAX_TEMP] = { "air_temperature", "maximum" },
    [WX_MIN_TEMP] = { "air_temperature", "minimum" },
    [WX_MEAN_TEMP] = { "air_temperature", NULL },
    [WX_PRECIPITATION] = { "lwe_thickness_of_precipitation_amount", NULL },
    [WX_PRECIPITATION_6H] = { "lwe_thickness_of_precipitation_amount", NULL },
    [WX_EVAPORATION] = { "lwe_thickness_of_water_evaporation_amount", NULL },
    [WX_HUMIDITY] = { "relative_humidity", NULL },
    [WX_MEAN_HUMIDITY] = { "relative_humidity", NULL },
    [WX_MIN_HUMIDITY] = { "relative_humidity", "minimum" },
    [WX_PRESSURE] = { "surface_air_pressure", NULL },
    [WX_SEA_LEVEL_PRESSURE] = { "air_pressure_at_mean_sea_level", NULL },
    [WX_WIND_SPEED] = { "wind_speed", NULL },
    [WX_MEAN_WIND_SPEED] = { "wind_speed", NULL },
    [WX_WIND_GUST] = { "wind_speed_of_gust", NULL },
    [WX_WIND_DIRECTION] = { "wind_from_direction", NULL },
    [WX_SUNSHINE] = { "duration_of_sunshine", NULL },
    [WX_RADIATION] = { "integral_wrt_time_of_surface_downwelling_shortwave_flux_in_air", NULL },
    [WX_CLOUD_COVER] = { "cloud_area_fraction", NULL },
    [WX_VISIBILITY] = { "visibility_in_air", NULL },
    [WX_SNOWFALL] = { "thickness_of_snowfall_amount", NULL },
    [WX_SNOW_DEPTH] = { "surface_snow_thickness", NULL },
};

/* As UDUNITS spells it. "days" would make some readers turn a count into a duration. */
static const char *units_of(const char *unit)
{
    static const char *const spellings[][2] = {
        { "°C", "degC" },       { "m/s", "m s-1" },  { "degrees", "degree" },
        { "MJ/m²", "MJ m-2" },  { "tenths", "0.1" }, { "days", "d" },
        { "mm/day", "mm d-1" }, { "years", "year" }, { "", "1" },
    };
    for (size_t i = 0; unit && i < COUNT_OF(spellings); i++)
        if (!strcmp(unit, spellings[i][0]))
            return spellings[i][1];
    return unit;
}

static const char *methods_of(struct query_field field, int days, struct arena *arena)
{
    static const char *const aggregates[] = {
        [WX_MEAN] = "mean",        [WX_TOTAL] = "sum",          [WX_MAXIMUM] = "maximum",
        [WX_VECTOR_MEAN] = "mean", [WX_NOT_AGGREGATED] = "sum",
    };
    const char *method = aggregates[wx_variables[field.variable].aggregate];
    const char *daily = variables[field.variable].daily_method;
    if (days <= 1)
        return days ? arena_printf(arena, "time: %s", daily ? daily : method) : NULL;
    daily = daily ? daily : method;
    if (field.statistic != QUERY_VALUE)
        method = field.statistic == QUERY_MIN ? "minimum" : "maximum";
    if (!strcmp(method, daily))
        return arena_printf(arena, "time: %s", method);
    return arena_printf(arena, "time: %s (of each day's %s)", method, daily);
}

static struct cf_description describe_field(struct query_field field, int days, struct arena *arena)
{
    static const char *const notes[] = { "", ", lowest day", ", highest day",
                                         ", days with a value" };
    struct cf_description description = {
        .long_name =
            arena_printf(arena, "%s%s", wx_variables[field.variable].title, notes[field.statistic]),
    };
    if (field.statistic != QUERY_DAYS) {
        description.standard_name = variables[field.variable].standard_name;
        description.cell_methods = methods_of(field, days, arena);
    }
    return description;
}

struct cf_description cf_describe(const char *column, const char *unit, int days,
                                  struct arena *arena)
{
    struct cf_description description = { .long_name = column };
    struct slice name = slice_from(column);
    for (enum query_statistic statistic = 0; statistic < QUERY_STATISTIC_COUNT; statistic++) {
        const char *suffix = schema_statistic_suffixes[statistic];
        size_t stem = name.size - MIN(name.size, strlen(suffix));
        int variable = wx_variable_find(slice_of(column, stem));
        if (variable >= 0 && !strcmp(column + stem, suffix))
            description = describe_field((struct query_field){ variable, statistic }, days, arena);
    }
    for (int i = 0; i < WX_INDEX_COUNT; i++)
        if (!strcmp(column, wx_index_table[i].name))
            description.long_name = wx_index_table[i].title;
    description.units = units_of(unit);
    return description;
}
