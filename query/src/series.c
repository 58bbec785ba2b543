/* Spreads the store's batches, which hold only the values present, into a value for every row. */
#include "query/series.h"

#include <stdlib.h>

#include "base/memory.h"
#include "field.h"
#include "query/schema.h"

struct query_series {
    struct store_batch_scan *scan;
    enum query_resolution by;
    size_t column_count;
    const wx_value *fields[QUERY_MAX_FIELDS]; /* two fields may be one column */
    wx_stamp stamps[STORE_BATCH_ROWS];
    wx_value columns[][STORE_BATCH_ROWS];
};

/* Returns how many distinct qualifiers there are. */
static size_t choose_columns(struct query_series *series,
                             const struct query_series_request *request, struct arena *arena,
                             struct slice qualifiers[QUERY_MAX_FIELDS])
{
    size_t count = 0;
    for (size_t i = 0; i < request->field_count; i++) {
        struct query_field field = request->fields[i];
        if (request->by != QUERY_BY_OBSERVATION)
            field.variable = wx_variables[field.variable].daily;
        struct slice name = slice_from(query_field_name(field, arena));
        size_t column = 0;
        while (column < count && !slice_equal(qualifiers[column], name))
            column++;
        if (column == count)
            qualifiers[count++] = name;
        series->fields[i] = series->columns[column];
    }
    return count;
}

int query_series_open(struct store_view *view, const struct query_series_request *request,
                      struct query_series **out, struct error *err)
{
    struct slice station = slice_from(request->station);
    if (station.size > SCHEMA_MAX_STATION_BYTES)
        return error_set(err, ERR_USAGE, "a station id has at most %d bytes",
                         SCHEMA_MAX_STATION_BYTES);

    struct query_series *series =
        xmalloc(sizeof *series + request->field_count * sizeof *series->columns);
    struct arena arena = { 0 };
    struct slice qualifiers[QUERY_MAX_FIELDS];
    series->by = request->by;
    series->column_count = choose_columns(series, request, &arena, qualifiers);
    struct store_batch_read read = { schema_tables[request->by].name, SCHEMA_MEASUREMENTS,
                                     qualifiers, series->column_count, WX_SCALE };
    int rc = store_batch_open(view, &read, &series->scan, err);
    arena_release(&arena);
    if (rc < 0) {
        free(series);
        return rc;
    }
    char room[2][SCHEMA_KEY_BYTES];
    store_batch_seek(series->scan, schema_key_range(station, request->by, request->range, room));
    *out = series;
    return 0;
}

static void spread(const struct store_values *column, size_t row_count, wx_value *out)
{
    for (size_t row = 0; row < row_count; row++)
        out[row] = QUERY_MISSING;
    const int64_t *digits = column->digits;
    for (size_t word = 0; word * 64 < row_count; word++) {
        for (uint64_t bits = column->present[word]; bits; bits &= bits - 1)
            out[word * 64 + (size_t)__builtin_ctzll(bits)] = *digits++;
    }
}

int query_series_next(struct query_series *series, struct query_batch *out, struct error *err)
{
    struct store_batch batch;
    int rc = store_batch_next(series->scan, &batch, err);
    if (rc <= 0)
        return rc;
    TRY(schema_batch_stamps(&batch, series->by, series->stamps, err));
    for (size_t i = 0; i < series->column_count; i++)
        spread(&batch.columns[i], batch.row_count, series->columns[i]);
    *out = (struct query_batch){ batch.row_count, series->stamps, series->fields };
    return 1;
}

void query_series_close(struct query_series *series)
{
    if (series)
        store_batch_close(series->scan);
    free(series);
}
