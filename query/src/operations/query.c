/* `query`: stations' values through time. Days, months and years form an unbroken series within a
 * station's record, so that a gap shows as an empty row and cannot be overlooked. */
#include "base/buf.h"
#include "base/memory.h"
#include "operations/history.h"

enum { STATION_COLUMN, TIME_COLUMN, FIRST_VALUE_COLUMN };

/* One station's rows on their way out. */
struct row_writer {
    const struct history *history;
    struct query_cell cells[FIRST_VALUE_COLUMN + QUERY_MAX_FIELDS];
    char time[QUERY_TIME_BYTES];
    wx_stamp next; /* the first period of the record that has not been written */
    wx_stamp last; /* written, or UINT32_MAX */
};

static int check_field(const struct history *history, struct query_field field, struct error *err)
{
    const struct query_call *call = history->call;
    enum wx_aggregate aggregate = wx_variables[field.variable].aggregate;
    const char *fault = NULL;
    if (aggregate == WX_NOT_AGGREGATED && history->by != QUERY_BY_OBSERVATION)
        fault = "exists only by observation";
    else if (field.statistic != QUERY_VALUE && history->by < QUERY_BY_MONTH)
        fault = "exists only by month or year";
    else if (aggregate == WX_VECTOR_MEAN &&
             (field.statistic == QUERY_MIN || field.statistic == QUERY_MAX))
        fault = "does not exist: directions have no extremes";
    if (!fault)
        return 0;
    return error_set(err, ERR_USAGE, "%s: %s %s", args_label(call->args, "vars"),
                     query_field_name(field, call->arena), fault);
}

static int find_stations(struct history *history, struct error *err)
{
    const struct query_call *call = history->call;
    size_t count;
    const char *const *names = args_list(call->args, "station", &count);
    history->stations = ARENA_ARRAY(call->arena, struct query_station, count);
    for (size_t i = 0; i < count; i++) {
        struct query_station *station = &history->stations[history->station_count];
        TRY(query_station_find_cached(call->view, call->stations, names[i], call->arena, station,
                                      err));
        const struct query_station *same = history->stations;
        while (strcmp(same->id, station->id) != 0)
            same++;
        history->station_count += same == station;
    }
    return 0;
}

static int read_request(struct history *history, struct error *err)
{
    const struct query_call *call = history->call;
    history->by = args_choice(call->args, "by");
    if (args_flag(call->args, "qc") && history->by != QUERY_BY_OBSERVATION)
        return error_set(err, ERR_USAGE, "%s lists observations, so leave out %s",
                         args_label(call->args, "qc"), args_label(call->args, "by"));
    TRY(query_arg_range(call, &history->range, err));
    int count = query_arg_fields(call, history->fields, err);
    TRY(count);
    history->field_count = (size_t)count;
    for (int i = 0; i < count; i++)
        TRY(check_field(history, history->fields[i], err));
    return find_stations(history, err);
}

static int choose_all_fields(struct history *history, struct error *err)
{
    uint32_t all = 0, own;
    for (size_t i = 0; i < history->station_count; i++) {
        TRY(query_station_variables(history->call->view, &history->stations[i], history->by, &own,
                                    err));
        all |= own;
    }
    for (enum wx_variable_id id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (all >> id & 1)
            history->fields[history->field_count++] = (struct query_field){ id, QUERY_VALUE };
    }
    return 0;
}

static void begin_table(const struct history *history)
{
    struct query_column columns[FIRST_VALUE_COLUMN + QUERY_MAX_FIELDS];
    columns[STATION_COLUMN] = (struct query_column){ "station", QUERY_TEXT, NULL };
    columns[TIME_COLUMN] = (struct query_column){ "time", QUERY_TIME, NULL };
    for (size_t i = 0; i < history->field_count; i++)
        columns[FIRST_VALUE_COLUMN + i] =
            query_field_column(history->fields[i], history->call->arena);
    query_table(history->call->result, "rows", NULL, columns,
                FIRST_VALUE_COLUMN + history->field_count);
}

/* Assigning query_value() builds the cell on the stack and copies it, which halves our speed. */
static void set_value(struct query_cell *cell, wx_value value)
{
    cell->kind = value == QUERY_MISSING ? QUERY_CELL_MISSING : QUERY_CELL_NUMBER;
    cell->number.digits = value;
    cell->number.scale = WX_SCALE;
}

static int write_row(struct row_writer *writer, wx_stamp stamp, struct error *err)
{
    writer->cells[TIME_COLUMN].text.size =
        query_time_reprint(stamp, writer->last, writer->history->by, writer->time);
    writer->next = query_time_next(stamp, writer->history->by);
    writer->last = stamp;
    return query_row(writer->history->call->result, writer->cells, err);
}

/* Writes an empty row for each period that is due before `end`. */
static int write_gap(struct row_writer *writer, wx_stamp end, struct error *err)
{
    while (writer->history->by != QUERY_BY_OBSERVATION && writer->next < end) {
        for (size_t i = 0; i < writer->history->field_count; i++)
            set_value(&writer->cells[FIRST_VALUE_COLUMN + i], QUERY_MISSING);
        TRY(write_row(writer, writer->next, err));
    }
    return 0;
}

static int write_batch(struct row_writer *writer, const struct query_batch *batch,
                       struct error *err)
{
    size_t field_count = writer->history->field_count;
    for (size_t row = 0; row < batch->count; row++) {
        TRY(write_gap(writer, batch->stamps[row], err));
        for (size_t i = 0; i < field_count; i++)
            set_value(&writer->cells[FIRST_VALUE_COLUMN + i], batch->values[i][row]);
        TRY(write_row(writer, batch->stamps[row], err));
    }
    return 0;
}

static void note_nothing_found(const struct query_call *call, const struct query_station *station)
{
    if (!station->rows) {
        query_note(call->result, "Station %s is only in a catalogue: it has no observations.",
                   station->id);
        return;
    }
    char first[QUERY_TIME_BYTES], last[QUERY_TIME_BYTES];
    int bytes = (int)query_time_print(wx_stamp_of(station->first, 0), QUERY_BY_DAY, first);
    query_time_print(wx_stamp_of(station->last, 0), QUERY_BY_DAY, last);
    query_note(call->result, "Station %s has nothing then. Its record runs from %.*s to %.*s.",
               station->id, bytes, first, bytes, last);
}

static int write_station(const struct history *history, const struct query_station *station,
                         struct error *err)
{
    enum query_resolution by = history->by;
    struct query_range record = {
        MAX(history->range.first, wx_stamp_of(station->first, 0)),
        MIN(history->range.last, wx_stamp_of(station->last, WX_WHOLE_DAY)),
    };
    struct row_writer writer = { history, .next = query_time_floor(record.first, by),
                                 .last = UINT32_MAX };
    writer.cells[STATION_COLUMN] = query_text(station->id);
    writer.cells[TIME_COLUMN] = query_slice(slice_of(writer.time, 0));

    struct query_series_request request = { station->id, by, history->range, history->fields,
                                            history->field_count };
    struct query_series *series;
    TRY(query_series_open(history->call->view, &request, &series, err));
    struct query_batch batch;
    int rc = 0;
    while (rc >= 0 && (rc = query_series_next(series, &batch, err)) > 0)
        rc = write_batch(&writer, &batch, err);
    query_series_close(series);
    TRY(rc);

    if (station->rows)
        TRY(write_gap(&writer, query_time_floor(record.last, by) + 1, err));
    if (writer.last == UINT32_MAX)
        note_nothing_found(history->call, station);
    return 0;
}

static const char *clock_of(const struct query_station *station)
{
    return station->clock ? station->clock : "unknown";
}

static void state_clock(const struct history *history)
{
    const struct query_station *stations = history->stations;
    bool alike = true;
    for (size_t i = 1; i < history->station_count; i++)
        alike &= !strcmp(clock_of(&stations[i]), clock_of(&stations[0]));
    struct buf each = { 0 };
    for (size_t i = 0; i < history->station_count && !alike; i++)
        buf_printf(&each, "%s%s at %s", i ? ", " : "", clock_of(&stations[i]), stations[i].id);
    query_rule(history->call->result, "clock", "%s", alike ? clock_of(stations) : buf_text(&each));
    buf_release(&each);
}

static void state_rules(const struct history *history)
{
    struct query_result *result = history->call->result;
    state_clock(history);
    if (history->by == QUERY_BY_DAY)
        query_rule(result, "days",
                   "as the agency published them, or else derived from enough readings");
    if (history->by >= QUERY_BY_MONTH)
        query_rule(result, "months",
                   "a total needs every day; a mean is blank at 11 missing days, or 5 in a row");
    if (history->by == QUERY_BY_YEAR)
        query_rule(result, "years", "a year needs all 12 months");
}

static int run(const struct query_call *call, struct error *err)
{
    struct history history = { .call = call };
    TRY(read_request(&history, err));
    if (args_flag(call->args, "qc"))
        return history_write_flags(&history, err);
    if (!history.field_count)
        TRY(choose_all_fields(&history, err));

    begin_table(&history);
    state_rules(&history);
    for (size_t i = 0; i < history.station_count; i++)
        TRY(write_station(&history, &history.stations[i], err));
    return 0;
}

static const struct param params[] = {
    { "station", "STATION", "Stations' ids, or their names", .positional = true, .required = true,
      .repeated = true },
    QUERY_PARAMS_RANGE,
    { "by", QUERY_RESOLUTION_NAMES, "What a row stands for", PARAM_CHOICE,
      .fallback = "observation" },
    { "vars", "A,B",
      "Variables, separated by commas (default: all that the stations have). "
      "By month or year, also VAR_min, VAR_max and VAR_days",
      .repeated = true },
    { "qc", NULL, "List what quality control flagged, with each value and its test",
      .type = PARAM_FLAG },
    { 0 },
};

const struct query_operation query_operation_query = {
    .name = "query",
    .summary = "Show observations, or daily, monthly or yearly values",
    .description = "Both ends of the range are included. A missing value is blank, never 0. "
                   "By day, month or year, temperature, humidity and wind_speed are daily means.",
    .examples = "isobar query 83936 --from 1961-01 --to 1961-01\n"
                "isobar query 83936 83967 --by year --vars precipitation --output csv\n"
                "isobar query 'santa maria' --by month --vars max_temp,max_temp_max\n"
                "isobar query 83936 --qc",
    .params = params,
    .has_series = true,
    .quick = true,
    .run = run,
};
