/* `stations`: search by text, by distance and by completeness. */
#include <math.h>

#include "base/buf.h"
#include "base/memory.h"
#include "query/operation.h"
#include "query/schema.h"
#include "search.h"

#define EARTH_RADIUS_KM 6371.0088

struct place {
    double latitude, longitude;
};

struct search {
    const struct query_call *call;
    bool has_place;
    struct place place;
    struct query_range period;
    struct query_field counts[WX_VARIABLE_COUNT]; /* of the days of each variable asked for */
    size_t variable_count;

    struct query_station *stations;
    double *completeness; /* in percent, `variable_count` for each station */
    struct search_match *matches;
    size_t match_count;
};

static const struct query_column basic_columns[] = {
    { "station", QUERY_TEXT, NULL },
    { "name", QUERY_TEXT, NULL },
    { "latitude", QUERY_NUMBER, "degrees" },
    { "longitude", QUERY_NUMBER, "degrees" },
    { "altitude", QUERY_NUMBER, "m" },
    { "first", QUERY_TIME, NULL },
    { "last", QUERY_TIME, NULL },
};
static const struct query_column detail_columns[] = {
    { "agency", QUERY_TEXT, NULL },
    { "clock", QUERY_TEXT, NULL },
    { "observations", QUERY_NUMBER, NULL },
    { "variables", QUERY_TEXT, NULL },
};
enum { MOST_COLUMNS = COUNT_OF(basic_columns) + 1 + WX_VARIABLE_COUNT + COUNT_OF(detail_columns) };

static int read_place(struct search *search, struct error *err)
{
    const struct args *args = search->call->args;
    const char *text = args_text(args, "near");
    search->has_place = text != NULL;
    if (!text)
        return 0;
    struct slice rest = slice_from(text);
    struct slice first = slice_cut(&rest, ',');
    struct decimal latitude, longitude;
    if (decimal_parse(slice_trim(first), &latitude) &&
        decimal_parse(slice_trim(rest), &longitude)) {
        search->place = (struct place){ decimal_to_double(latitude), decimal_to_double(longitude) };
        if (fabs(search->place.latitude) <= 90 && fabs(search->place.longitude) <= 360)
            return 0;
    }
    return error_set(err, ERR_USAGE,
                     "%s must be a latitude and a longitude in degrees, such as -29.7,-53.7, "
                     "not '%s'",
                     args_label(args, "near"), text);
}

static int read_request(struct search *search, struct error *err)
{
    static const char *const needs[][2] = { { "within", "near" },
                                            { "period", "vars" },
                                            { "min-complete", "vars" } };
    const struct args *args = search->call->args;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (args_given(args, needs[i][0]) && !args_given(args, needs[i][1]))
            return error_set(err, ERR_USAGE, "%s needs %s", args_label(args, needs[i][0]),
                             args_label(args, needs[i][1]));
    }
    enum wx_variable_id variables[WX_VARIABLE_COUNT];
    int count = query_arg_variables(search->call, variables, err);
    TRY(count);
    for (int i = 0; i < count; i++)
        search->counts[search->variable_count++] = (struct query_field){ variables[i], QUERY_DAYS };
    TRY(query_arg_period(search->call, "period", &search->period, err));
    return read_place(search, err);
}

/* Along the great circle, by the haversine formula. Infinite if the station has no position. */
static double distance_km(struct place from, const struct query_station *station)
{
    if (station->latitude.kind != QUERY_CELL_NUMBER || station->longitude.kind != QUERY_CELL_NUMBER)
        return INFINITY;
    double degree = M_PI / 180;
    double north = from.latitude * degree;
    double to_north = decimal_to_double(station->latitude.number) * degree;
    double east = (decimal_to_double(station->longitude.number) - from.longitude) * degree;
    double haversine =
        pow(sin((to_north - north) / 2), 2) + cos(north) * cos(to_north) * pow(sin(east / 2), 2);
    return 2 * EARTH_RADIUS_KM * asin(sqrt(MIN(haversine, 1)));
}

static double *completeness_of(const struct search *search, const struct query_station *station)
{
    return search->completeness + (size_t)(station - search->stations) * search->variable_count;
}

/* The days in the months that the period touches, or else in the station's record. */
static int days_possible(const struct search *search, const struct query_station *station)
{
    if (!args_given(search->call->args, "period"))
        return station->last - station->first + 1;
    return wx_stamp_day(query_time_next(search->period.last, QUERY_BY_MONTH)) -
           wx_stamp_day(query_time_floor(search->period.first, QUERY_BY_MONTH));
}

static int measure_completeness(const struct search *search, const struct query_station *station,
                                struct error *err)
{
    struct query_series_request request = { station->id, QUERY_BY_MONTH, search->period,
                                            search->counts, search->variable_count };
    struct query_series *series;
    TRY(query_series_open(search->call->view, &request, &series, err));
    wx_value days[WX_VARIABLE_COUNT] = { 0 };
    struct query_batch batch;
    int rc;
    while ((rc = query_series_next(series, &batch, err)) > 0) {
        for (size_t i = 0; i < search->variable_count; i++) {
            for (size_t row = 0; row < batch.count; row++)
                days[i] += MAX(batch.values[i][row], 0) / WX_ONE;
        }
    }
    query_series_close(series);
    for (size_t i = 0; i < search->variable_count; i++) {
        /* Rounded down, so that 100 means every day. */
        int64_t per_mille = days[i] * 1000 / days_possible(search, station);
        completeness_of(search, station)[i] = (double)MIN(per_mille, 1000) / 10;
    }
    return rc;
}

/* Returns whether the station meets the conditions, and gives it its place in the order. */
static int judge(const struct search *search, struct search_match *match, struct error *err)
{
    const struct args *args = search->call->args;
    double distance = search->has_place ? distance_km(search->place, match->station) : 0;
    if (isinf(distance) || (args_given(args, "within") && distance > args_number(args, "within")))
        return 0;
    if (search->variable_count) {
        TRY(measure_completeness(search, match->station, err));
        double least = 100;
        for (size_t i = 0; i < search->variable_count; i++)
            least = MIN(least, completeness_of(search, match->station)[i]);
        if (least < args_number(args, "min-complete"))
            return 0;
        match->order = -least;
    }
    if (search->has_place)
        *match = (struct search_match){ match->station, SEARCH_EXACT, distance };
    return 1;
}

static const char *search_text(const struct query_call *call)
{
    const char *text = "";
    for (const char *const *word = args_list(call->args, "text", NULL); *word; word++)
        text = arena_printf(call->arena, "%s%s%s", text, *text ? " " : "", *word);
    return text;
}

static int find_matches(struct search *search, struct error *err)
{
    const struct query_call *call = search->call;
    size_t count;
    TRY(query_station_list(call->view, call->arena, &search->stations, &count, err));
    search->completeness = ARENA_ARRAY(call->arena, double, count * search->variable_count);
    const char *text = search_text(call);
    search->matches = search_stations(search->stations, &count, text, call->arena);

    bool guessing = count && search->matches[0].rank == SEARCH_MISSPELT;
    if (guessing)
        query_note(call->result, "No station matches '%s' exactly; these are close.", text);
    for (size_t i = 0; i < count && (guessing || search->matches[i].rank != SEARCH_MISSPELT); i++) {
        struct search_match match = search->matches[i];
        int fits = judge(search, &match, err);
        TRY(fits);
        if (fits)
            search->matches[search->match_count++] = match;
    }
    search_sort(search->matches, search->match_count);
    return 0;
}

static void begin_table(const struct search *search)
{
    const struct query_call *call = search->call;
    struct query_column columns[MOST_COLUMNS];
    memcpy(columns, basic_columns, sizeof basic_columns);
    size_t count = COUNT_OF(basic_columns);
    if (search->has_place)
        columns[count++] = (struct query_column){ "distance", QUERY_NUMBER, "km" };
    for (size_t i = 0; i < search->variable_count; i++) {
        const char *variable = wx_variables[search->counts[i].variable].name;
        const char *name = arena_printf(call->arena, "%s_complete", variable);
        columns[count++] = (struct query_column){ name, QUERY_NUMBER, "%" };
    }
    memcpy(columns + count, detail_columns, sizeof detail_columns);
    count += args_flag(call->args, "details") ? COUNT_OF(detail_columns) : 0;
    query_table(call->result, "rows", NULL, columns, count);
}

static struct query_cell day_cell(const struct query_station *station, wx_day day,
                                  char room[QUERY_TIME_BYTES])
{
    size_t bytes = query_time_print(wx_stamp_of(day, 0), QUERY_BY_DAY, room);
    return station->rows ? query_slice(slice_of(room, bytes)) : QUERY_NO_CELL;
}

static int write_station(const struct search *search, const struct search_match *match,
                         struct error *err)
{
    const struct query_station *station = match->station;
    char first[QUERY_TIME_BYTES], last[QUERY_TIME_BYTES];
    struct query_cell cells[MOST_COLUMNS] = {
        query_text(station->id),
        query_text(station->name),
        station->latitude,
        station->longitude,
        station->altitude,
        day_cell(station, station->first, first),
        day_cell(station, station->last, last),
    };
    struct query_cell *cell = cells + COUNT_OF(basic_columns);
    if (search->has_place)
        *cell++ = query_real(match->order, 1);
    for (size_t i = 0; i < search->variable_count; i++)
        *cell++ = query_real(completeness_of(search, station)[i], 1);

    struct buf variables = { 0 };
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (station->variables >> id & 1) {
            buf_add_text(&variables, variables.size ? "," : "");
            buf_add_text(&variables, wx_variables[id].name);
        }
    }
    *cell++ = query_text(station->agency);
    *cell++ = query_text(station->clock);
    *cell++ = query_integer(station->rows);
    *cell = query_slice_or_missing(buf_slice(&variables));
    int rc = query_row(search->call->result, cells, err);
    buf_release(&variables);
    return rc;
}

static int run(const struct query_call *call, struct error *err)
{
    struct search search = { .call = call };
    TRY(read_request(&search, err));
    TRY(find_matches(&search, err));

    begin_table(&search);
    size_t limit = (size_t)args_integer(call->args, "limit");
    for (size_t i = 0; i < search.match_count && (!limit || i < limit); i++)
        TRY(write_station(&search, &search.matches[i], err));

    const char *period = args_text(call->args, "period");
    if (search.variable_count)
        query_rule(call->result, "complete", "the share of days with a value, in %s",
                   period ? period : "each station's own record");
    if (!search.match_count)
        query_note(call->result, "%s",
                   schema_exists(call->view) ? "No station matches." : schema_empty_hint);
    return 0;
}

static const struct param params[] = {
    { "text", "TEXT", "Part of an id or a name; accents and case do not matter", .positional = true,
      .repeated = true },
    { "near", "LAT,LON", .help = "List the nearest first. South and west are negative" },
    { "within", "KM", "With near: only stations this close", .type = PARAM_NUMBER },
    { "vars", "A,B", "Show how complete these variables are, and list the most complete first",
      .repeated = true },
    { "period", "FROM-TO",
      .help = "The years in which to count, such as 1961-1990 (default: each station's record)" },
    { "min-complete", "PERCENT", "Only stations with values on this share of days",
      .type = PARAM_NUMBER },
    { "details", NULL, "Add the agency, clock, count of observations and variables",
      .type = PARAM_FLAG },
    QUERY_PARAM_LIMIT,
    { 0 },
};

const struct query_operation query_operation_stations = {
    .name = "stations",
    .summary = "Find stations by name, by distance or by completeness",
    .examples = "isobar stations sao paulo\n"
                "isobar stations --near -29.7,-53.7 --limit 5\n"
                "isobar stations --vars precipitation --period 1961-1990 --min-complete 80",
    .params = params,
    .run = run,
};
