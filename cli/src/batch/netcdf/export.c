/* Every variable is an array of station by time, the form that xarray handles best. Where readings
 * and whole days come together, the days get an axis of their own, since each would share its time
 * with the reading at midnight. */
#include "batch/netcdf/export.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "batch/netcdf/conventions.h"
#include "batch/netcdf/file.h"
#include "frame/traces.h"
#include "query/schema.h"
#include "query/station.h"
#include "weather/series.h"

struct axis {
    const char *name, *suffix; /* the suffix ends its variables' names */
    const struct trace_point *times;
    size_t count;
    struct nc_variable dimension;
};

struct exporter {
    struct arena *arena;
    struct traces traces;
    struct query_station *stations;
    size_t station_count;
    struct nc_file file;
    struct nc_variable station_dimension;
};

static bool is_reading(struct trace_point point)
{
    return point.end == point.start;
}

/* Readings come first. */
static int compare_times(const void *left, const void *right)
{
    const struct trace_point *a = left, *b = right;
    int order = is_reading(*b) - is_reading(*a);
    return order ? order : (a->start > b->start) - (a->start < b->start);
}

/* Sorts the rows' times into axes, and returns how many there are. */
static int find_axes(struct traces *traces, struct axis axes[2])
{
    struct trace_point *times = traces->times;
    qsort(times, traces->time_count, sizeof *times, compare_times);
    size_t count = 0, readings = 0;
    for (size_t i = 0; i < traces->time_count; i++) {
        if (count == 0 || compare_times(&times[count - 1], &times[i]) != 0) {
            readings += is_reading(times[i]);
            times[count++] = times[i];
        }
    }
    axes[0] = (struct axis){ "time", "", times, .count = readings ? readings : count };
    axes[1] = (struct axis){ "day", "_day", times + readings, .count = count - readings };
    return axes[0].count == count ? 1 : 2;
}

static size_t station_place(const struct exporter *exporter, const char *id)
{
    size_t place = 0;
    while (place < exporter->station_count && strcmp(exporter->stations[place].id, id) != 0)
        place++;
    return place;
}

/* A series from a file has a name, but is no station of the warehouse. */
static int find_stations(struct exporter *exporter, const char *root, struct error *err)
{
    struct store *store = schema_store_open(root, NULL);
    struct store_view *view = NULL;
    struct query_station *known = NULL;
    size_t known_count = 0;
    int rc = store_view_open(store, &view, err);
    if (rc >= 0 && schema_exists(view))
        rc = query_station_list(view, exporter->arena, &known, &known_count, err);
    store_view_close(view);
    store_close(store);

    exporter->stations = ARENA_ARRAY(exporter->arena, struct query_station, exporter->traces.count);
    for (size_t i = 0; i < exporter->traces.count; i++) {
        const char *id = exporter->traces.of[i].station;
        if (station_place(exporter, id) < exporter->station_count)
            continue;
        struct query_station *station = &exporter->stations[exporter->station_count++];
        *station = (struct query_station){ .id = id };
        for (size_t k = 0; k < known_count; k++)
            if (!strcmp(known[k].id, id))
                *station = known[k];
    }
    return rc;
}

static void describe(struct exporter *exporter, struct nc_variable variable,
                     struct cf_description description)
{
    nc_attribute(&exporter->file, variable.id, "long_name", description.long_name);
    nc_attribute(&exporter->file, variable.id, "standard_name", description.standard_name);
    nc_attribute(&exporter->file, variable.id, "units", description.units);
    nc_attribute(&exporter->file, variable.id, "cell_methods", description.cell_methods);
}

static hid_t write_fact(struct exporter *exporter, const char *name, enum nc_type type,
                        const void *values, struct cf_description description)
{
    struct nc_variable variable =
        nc_variable(&exporter->file, name, type, &exporter->station_dimension, NULL);
    nc_write(&exporter->file, variable, values);
    describe(exporter, variable, description);
    return variable.id;
}

static double number_or_fill(struct query_cell cell)
{
    return cell.kind == QUERY_CELL_NUMBER ? decimal_to_double(cell.number) : NC_FILL;
}

static void write_stations(struct exporter *exporter)
{
    size_t count = exporter->station_count;
    const char **ids = ARENA_ARRAY(exporter->arena, const char *, 3 * count);
    const char **names = ids + count, **clocks = names + count;
    double *latitudes = ARENA_ARRAY(exporter->arena, double, 3 * count);
    double *longitudes = latitudes + count, *altitudes = longitudes + count;
    for (size_t i = 0; i < count; i++) {
        const struct query_station *station = &exporter->stations[i];
        ids[i] = station->id;
        names[i] = station->name ? station->name : "";
        clocks[i] = station->clock ? station->clock : "";
        latitudes[i] = number_or_fill(station->latitude);
        longitudes[i] = number_or_fill(station->longitude);
        altitudes[i] = number_or_fill(station->altitude);
    }
    struct nc_file *file = &exporter->file;
    exporter->station_dimension = nc_dimension(file, "station", NC_STRING, count, ids);
    nc_attribute(file, exporter->station_dimension.id, "long_name", "Station id");
    nc_attribute(file, exporter->station_dimension.id, "cf_role", "timeseries_id");
    write_fact(exporter, "station_name", NC_STRING, names,
               (struct cf_description){ .long_name = "Station name" });
    write_fact(exporter, "clock", NC_STRING, clocks,
               (struct cf_description){ .long_name = "The clock that the station's times keep" });
    write_fact(exporter, "latitude", NC_DOUBLE, latitudes,
               (struct cf_description){ "Latitude", "latitude", .units = "degrees_north" });
    write_fact(exporter, "longitude", NC_DOUBLE, longitudes,
               (struct cf_description){ "Longitude", "longitude", .units = "degrees_east" });
    hid_t altitude = write_fact(exporter, "altitude", NC_DOUBLE, altitudes,
                                (struct cf_description){ "Altitude", "altitude", .units = "m" });
    nc_attribute(file, altitude, "positive", "up");
}

static void write_axis(struct exporter *exporter, struct axis *axis)
{
    struct nc_file *file = &exporter->file;
    int32_t epoch = wx_new_year(1970) * WX_MINUTES_PER_DAY;
    int32_t *minutes = ARENA_ARRAY(exporter->arena, int32_t, 2 * axis->count);
    for (size_t i = 0; i < axis->count; i++)
        minutes[i] = axis->times[i].start - epoch;
    axis->dimension = nc_dimension(file, axis->name, NC_INT, axis->count, minutes);
    describe(exporter, axis->dimension,
             (struct cf_description){ "Time on the station's clock", "time",
                                      .units = "minutes since 1970-01-01 00:00:00" });
    nc_attribute(file, axis->dimension.id, "calendar", "proleptic_gregorian");
    if (is_reading(axis->times[0]))
        return;

    for (size_t i = 0; i < axis->count; i++) {
        minutes[2 * i] = axis->times[i].start - epoch;
        minutes[2 * i + 1] = axis->times[i].end - epoch;
    }
    const char *name = arena_printf(exporter->arena, "%s_bounds", axis->name);
    struct nc_variable ends = nc_dimension(file, "ends", NC_INT, 2, NULL);
    nc_write(file, nc_variable(file, name, NC_INT, &axis->dimension, &ends), minutes);
    nc_attribute(file, axis->dimension.id, "bounds", name);
}

/* `precipitation`, or from a table with a row for each variable, `precipitation_anomaly`. */
static const char *name_of(const struct trace *trace, struct arena *arena)
{
    if (!trace->variable)
        return trace->column;
    if (!strcmp(trace->column, "value"))
        return trace->variable;
    return arena_printf(arena, "%s_%s", trace->variable, trace->column);
}

static void spread(const struct trace *trace, const struct axis *axis, double *row)
{
    for (size_t i = 0; i < axis->count; i++)
        row[i] = NC_FILL;
    for (size_t i = 0, place = 0; i < trace->count; i++) {
        struct trace_point point = trace->points[i];
        if (is_reading(point) != is_reading(axis->times[0]))
            continue;
        while (axis->times[place].start < point.start)
            place++;
        row[place] = point.value;
    }
}

static struct nc_variable add_variable(struct exporter *exporter, const struct axis *axis,
                                       const char *name, const char *unit)
{
    int days = (axis->times[0].end - axis->times[0].start) / WX_MINUTES_PER_DAY;
    struct cf_description description = cf_describe(name, unit, days, exporter->arena);
    struct nc_variable variable =
        nc_variable(&exporter->file, arena_printf(exporter->arena, "%s%s", name, axis->suffix),
                    NC_DOUBLE, &exporter->station_dimension, &axis->dimension);
    describe(exporter, variable, description);
    nc_attribute(&exporter->file, variable.id, "coordinates",
                 "latitude longitude altitude station_name clock");
    return variable;
}

static void write_variables(struct exporter *exporter, const struct axis *axis)
{
    const struct traces *traces = &exporter->traces;
    const char **names = ARENA_ARRAY(exporter->arena, const char *, traces->count);
    struct nc_variable *variables = ARENA_ARRAY(exporter->arena, struct nc_variable, traces->count);
    double *row = ARENA_ARRAY(exporter->arena, double, axis->count);
    size_t count = 0;
    for (const struct trace *trace = traces->of; trace < traces->of + traces->count; trace++) {
        size_t place = 0;
        names[count] = name_of(trace, exporter->arena);
        while (strcmp(names[place], names[count]) != 0)
            place++;
        if (place == count)
            variables[count++] = add_variable(exporter, axis, names[place], trace->unit);
        if (trace->count) {
            spread(trace, axis, row);
            nc_write_row(&exporter->file, variables[place], station_place(exporter, trace->station),
                         row);
        }
    }
}

static void write_globals(struct exporter *exporter, const char *operation)
{
    struct nc_file *file = &exporter->file;
    nc_attribute(file, file->id, "Conventions", "CF-1.8");
    nc_attribute(file, file->id, "featureType", "timeSeries");
    nc_attribute(file, file->id, "source",
                 arena_printf(exporter->arena, "isobar %s %s", ISOBAR_VERSION, operation));
    struct buf notes = { 0 };
    for (const struct query_remark *remark = exporter->traces.remarks; remark;
         remark = remark->next) {
        if (remark->name) {
            nc_attribute(file, file->id, arena_printf(exporter->arena, "rule_%s", remark->name),
                         remark->text);
        } else {
            buf_printf(&notes, "%s%s", notes.size ? "\n" : "", remark->text);
            cli_say(remark->text);
        }
    }
    nc_attribute(file, file->id, "comment", buf_text(&notes));
    buf_release(&notes);
}

static int write_file(struct exporter *exporter, const struct cli_call *call, const char *operation,
                      struct error *err)
{
    if (!exporter->traces.count)
        return error_set(err, ERR_INPUT, "there are no rows to export");
    TRY(find_stations(exporter, call->root, err));
    nc_create(&exporter->file);
    write_globals(exporter, operation);
    write_stations(exporter);
    struct axis axes[2];
    int axis_count = find_axes(&exporter->traces, axes);
    for (int i = 0; i < axis_count; i++) {
        write_axis(exporter, &axes[i]);
        write_variables(exporter, &axes[i]);
    }
    struct buf bytes = { 0 };
    int rc = nc_finish(&exporter->file, &bytes, err);
    if (rc >= 0 && fwrite(bytes.data, 1, bytes.size, stdout) < bytes.size)
        rc = error_from_errno(err, "cannot write the output");
    buf_release(&bytes);
    return rc;
}

int cli_run_netcdf(const struct cli_call *call, const struct query_operation *operation,
                   struct error *err)
{
    if (isatty(STDOUT_FILENO))
        return error_set(err, ERR_USAGE, "NetCDF is not text; add > FILE.nc");
    struct exporter exporter = { .arena = call->arena };
    int rc = traces_collect(&exporter.traces, call, operation, err);
    if (rc >= 0)
        rc = write_file(&exporter, call, operation->name, err);
    traces_release(&exporter.traces);
    return rc;
}
