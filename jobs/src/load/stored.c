#include "load/stored.h"

#include <stdlib.h>

#include "query/schema.h"

struct reading {
    struct store_view *view;
    struct store_range range;
    struct arena *arena;
    size_t expected_rows, capacity;
    struct wx_record *record;

    int variables[WX_VARIABLE_COUNT]; /* those that the station has, as the columns of a batch */
    struct slice qualifiers[WX_VARIABLE_COUNT];
    size_t variable_count;
    uint32_t next_row;
};

typedef int batch_reader(struct reading *reading, const struct store_batch *batch,
                         struct error *err);

static int damaged(const struct reading *reading, struct error *err)
{
    return error_set(
        err, ERR_CORRUPT,
        "the tables disagree about the rows of %.*s; 'isobar rebuild' makes them again",
        SLICE_ARGS(reading->range.prefix));
}

static int scan_family(struct reading *reading, const char *family, size_t qualifier_count,
                       batch_reader *read, struct error *err)
{
    struct store_batch_read request = { schema_tables[SCHEMA_OBSERVATIONS].name, family,
                                        reading->qualifiers, qualifier_count, WX_SCALE };
    struct store_batch_scan *scan;
    struct store_batch batch;
    TRY(store_batch_open(reading->view, &request, &scan, err));
    store_batch_seek(scan, reading->range);
    int rc;
    while ((rc = store_batch_next(scan, &batch, err)) > 0 && (rc = read(reading, &batch, err)) == 0)
        continue;
    store_batch_close(scan);
    return rc;
}

static int read_stamps(struct reading *reading, const struct store_batch *batch, struct error *err)
{
    struct wx_record *record = reading->record;
    if (record->row_count + batch->row_count > reading->expected_rows)
        return damaged(reading, err);
    record->row_count += batch->row_count;
    return schema_batch_stamps(batch, QUERY_BY_OBSERVATION,
                               record->stamps + record->row_count - batch->row_count, err);
}

/* Moves on to the row with this stamp. */
static bool find_row(struct reading *reading, wx_stamp stamp, uint32_t *row)
{
    const struct wx_record *record = reading->record;
    uint32_t at = reading->next_row;
    while (at < record->row_count && record->stamps[at] != stamp)
        at++;
    *row = at;
    reading->next_row = at + 1;
    return at < record->row_count;
}

static struct wx_series *series_at(struct reading *reading, enum wx_span span, int variable)
{
    struct wx_series *series = &reading->record->series[span][variable];
    if (!series->rows)
        *series = wx_series_new(reading->capacity, reading->arena);
    return series;
}

/* The usual case: a whole column goes to one series. */
static void append_column(struct wx_series *series, const struct store_values *column,
                          const uint32_t *rows, size_t row_count)
{
    uint32_t *out = series->rows + series->count;
    for (size_t word = 0; word * 64 < row_count; word++)
        for (uint64_t bits = column->present[word]; bits; bits &= bits - 1)
            *out++ = rows[word * 64 + (size_t)__builtin_ctzll(bits)];
    memcpy(series->values + series->count, column->digits, column->count * sizeof *series->values);
    series->count += column->count;
}

/* Directions, with a 0 for each calm, made into one column in `room`. */
struct wind_room {
    uint64_t present[STORE_BATCH_ROWS / 64];
    int64_t digits[STORE_BATCH_ROWS];
};

static struct store_values with_calms(const struct store_values *directions,
                                      const struct store_values *calms, size_t row_count,
                                      struct wind_room *room)
{
    struct store_values all = { .present = room->present, .digits = room->digits };
    size_t next = 0;
    for (size_t word = 0; word * 64 < row_count; word++) {
        uint64_t blowing = directions->present[word];
        room->present[word] = blowing | calms->present[word];
        for (uint64_t bits = room->present[word]; bits; bits &= bits - 1)
            room->digits[all.count++] = blowing & bits & -bits ? directions->digits[next++] : 0;
    }
    return all;
}

/* Where readings and whole days are mixed. */
static void append_cells(struct reading *reading, int variable, const struct store_values *column,
                         const uint32_t *rows, size_t row_count)
{
    const int64_t *next = column->digits;
    for (size_t i = 0; i < row_count; i++)
        if (store_is_present(column, i))
            wx_series_append(
                series_at(reading, wx_stamp_span(reading->record->stamps[rows[i]]), variable),
                rows[i], *next++);
}

static int read_values(struct reading *reading, const struct store_batch *batch, struct error *err)
{
    wx_stamp stamps[STORE_BATCH_ROWS];
    uint32_t rows[STORE_BATCH_ROWS];
    size_t daily = 0;
    TRY(schema_batch_stamps(batch, QUERY_BY_OBSERVATION, stamps, err));
    for (size_t i = 0; i < batch->row_count; i++) {
        if (!find_row(reading, stamps[i], &rows[i]))
            return damaged(reading, err);
        daily += wx_stamp_span(stamps[i]);
    }

    for (size_t c = 0; c < reading->variable_count; c++) {
        struct store_values column = batch->columns[c];
        struct wind_room room;
        int variable = reading->variables[c];
        if (variable == WX_WIND_DIRECTION)
            column =
                with_calms(&batch->columns[c], &batch->columns[c + 1], batch->row_count, &room);
        if (variable == WX_WIND_CALM || !column.count)
            continue;
        if (daily && daily < batch->row_count)
            append_cells(reading, variable, &column, rows, batch->row_count);
        else
            append_column(series_at(reading, daily ? WX_DAILY : WX_TIMED, variable), &column, rows,
                          batch->row_count);
    }
    return 0;
}

static int read_findings_row(struct reading *reading, const struct store_row *row,
                             struct wx_findings *findings, struct error *err)
{
    struct slice station;
    wx_stamp stamp;
    struct wx_finding finding;
    if (!schema_key_parse(row->key, QUERY_BY_OBSERVATION, &station, &stamp) ||
        !find_row(reading, stamp, &finding.row))
        return damaged(reading, err);
    for (const struct store_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        int variable = wx_variable_find(cell->qualifier);
        if (variable < 0 || !wx_finding_parse(cell->value, &finding))
            return damaged(reading, err);
        finding.variable = (uint8_t)variable;
        series_at(reading, wx_stamp_span(stamp), variable);
        wx_findings_add(findings, finding);
    }
    return 0;
}

static int read_findings(struct reading *reading, struct wx_findings *findings, struct error *err)
{
    struct store_column family = store_column_parse(SLICE(SCHEMA_QC));
    struct store_scan *scan;
    struct store_row row;
    TRY(store_scan_open(reading->view, schema_tables[SCHEMA_OBSERVATIONS].name, reading->range,
                        &(struct store_read){ .columns = &family, .column_count = 1 }, &scan, err));
    reading->next_row = 0;
    int rc;
    while ((rc = store_scan_next(scan, &row, err)) > 0 &&
           (rc = read_findings_row(reading, &row, findings, err)) == 0)
        continue;
    store_scan_close(scan);
    wx_findings_settle(findings);
    return rc;
}

int stored_station_find(struct store_view *view, struct slice id, struct arena *arena,
                        struct stored_station *out, struct error *err)
{
    *out = (struct stored_station){ 0 };
    struct store_row row;
    int found = store_get(view, schema_tables[SCHEMA_STATIONS].name, id, NULL, &row, err);
    if (found <= 0)
        return found;
    for (int fact = 0; fact < WX_FACT_COUNT; fact++)
        out->facts.of[fact] = arena_copy(arena, schema_cell(&row, wx_fact_names[fact]));
    out->row_count = strtoull(arena_copy(arena, schema_cell(&row, "rows")).data, NULL, 10);
    for (struct slice rest = schema_cell(&row, "variables"); rest.size;) {
        int variable = wx_variable_find(slice_cut(&rest, ','));
        out->variables |= variable < 0 ? 0 : 1U << variable;
    }
    return 0;
}

static void choose_columns(struct reading *reading, uint32_t variables)
{
    _Static_assert(WX_WIND_CALM == WX_WIND_DIRECTION + 1, "the calms are the next column");
    const uint32_t wind = 1U << WX_WIND_DIRECTION | 1U << WX_WIND_CALM;
    for (variables |= variables & wind ? wind : 0; variables; variables &= variables - 1) {
        int id = __builtin_ctz(variables);
        reading->variables[reading->variable_count] = id;
        reading->qualifiers[reading->variable_count++] = slice_from(wx_variables[id].name);
    }
}

int stored_station_read(struct store_view *view, struct slice id,
                        const struct stored_station *station, size_t spare_rows,
                        struct arena *arena, struct wx_record *record, struct wx_findings *findings,
                        struct error *err)
{
    struct reading reading = {
        .view = view,
        .range.prefix = slice_from(arena_printf(arena, "%.*s#", SLICE_ARGS(id))),
        .arena = arena,
        .expected_rows = station->row_count,
        .capacity = station->row_count + spare_rows,
        .record = record,
    };
    choose_columns(&reading, station->variables);
    *record = (struct wx_record){ .facts = station->facts,
                                  .stamps = ARENA_ARRAY(arena, wx_stamp, reading.capacity) };
    findings->count = 0;
    TRY(scan_family(&reading, SCHEMA_INFO, 0, read_stamps, err));
    TRY(scan_family(&reading, SCHEMA_MEASUREMENTS, reading.variable_count, read_values, err));
    TRY(read_findings(&reading, findings, err));
    wx_qc_undo(record, findings);
    record->day_rule = wx_record_day_rule(record);
    return 0;
}
