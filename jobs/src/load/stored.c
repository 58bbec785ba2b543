#include "load/stored.h"

#include <stdlib.h>

#include "query/schema.h"

struct reading {
    struct store_view *view;
    struct store_range range;
    struct arena *arena;
    size_t expected_rows;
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
        *series = wx_series_new(reading->expected_rows, reading->arena);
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

/* The general case, in which `calms`, if there are any, become directions of 0. */
static void append_cells(struct reading *reading, int variable, const struct store_values *column,
                         const struct store_values *calms, const uint32_t *rows, size_t row_count)
{
    const int64_t *next = column->digits;
    for (size_t i = 0; i < row_count; i++) {
        bool has_value = store_is_present(column, i);
        if (has_value || (calms && store_is_present(calms, i)))
            wx_series_append(
                series_at(reading, wx_stamp_span(reading->record->stamps[rows[i]]), variable),
                rows[i], has_value ? *next++ : 0);
    }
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
        const struct store_values *column = &batch->columns[c];
        int variable = reading->variables[c];
        const struct store_values *calms =
            variable == WX_WIND_DIRECTION && column[1].count ? &column[1] : NULL;
        if (variable == WX_WIND_CALM || (!column->count && !calms))
            continue;
        if (calms || (daily && daily < batch->row_count))
            append_cells(reading, variable, column, calms, rows, batch->row_count);
        else
            append_column(series_at(reading, daily ? WX_DAILY : WX_TIMED, variable), column, rows,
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

static void read_station_row(struct reading *reading, const struct store_row *row)
{
    for (int fact = 0; fact < WX_FACT_COUNT; fact++)
        reading->record->facts.of[fact] =
            arena_copy(reading->arena, schema_cell(row, wx_fact_names[fact]));
    reading->expected_rows =
        strtoull(arena_copy(reading->arena, schema_cell(row, "rows")).data, NULL, 10);

    bool has[WX_VARIABLE_COUNT] = { 0 };
    for (struct slice rest = schema_cell(row, "variables"); rest.size;) {
        int variable = wx_variable_find(slice_cut(&rest, ','));
        if (variable >= 0)
            has[variable] = true;
    }
    _Static_assert(WX_WIND_CALM == WX_WIND_DIRECTION + 1, "the calms are the next column");
    has[WX_WIND_DIRECTION] = has[WX_WIND_CALM] = has[WX_WIND_DIRECTION] || has[WX_WIND_CALM];
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        reading->variables[reading->variable_count] = id;
        reading->qualifiers[reading->variable_count] = slice_from(wx_variables[id].name);
        reading->variable_count += has[id];
    }
}

int stored_station_read(struct store_view *view, struct slice id, struct arena *arena,
                        struct stored_station *out, struct error *err)
{
    struct wx_record *record = &out->record;
    struct reading reading = {
        .view = view,
        .arena = arena,
        .record = record,
        .range.prefix = slice_from(arena_printf(arena, "%.*s#", SLICE_ARGS(id))),
    };
    struct store_row row;
    int found = store_get(view, schema_tables[SCHEMA_STATIONS].name, id, NULL, &row, err);
    TRY(found);
    *record = (struct wx_record){ 0 };
    out->findings.count = 0;
    if (found)
        read_station_row(&reading, &row);
    if (!reading.expected_rows)
        return 0;

    record->stamps = ARENA_ARRAY(arena, wx_stamp, reading.expected_rows);
    TRY(scan_family(&reading, SCHEMA_INFO, 0, read_stamps, err));
    TRY(scan_family(&reading, SCHEMA_MEASUREMENTS, reading.variable_count, read_values, err));
    TRY(read_findings(&reading, &out->findings, err));
    wx_qc_undo(record, &out->findings);
    record->day_rule = wx_record_day_rule(record);
    return 0;
}
