/* `query --qc`: the cells of the `qc` family, one a row. */
#include "base/memory.h"
#include "operations/history.h"
#include "query/schema.h"

/* Asking for a daily mean shows the flags on the readings behind it too. */
static bool is_wanted(const struct history *history, enum wx_variable_id id)
{
    for (size_t i = 0; i < history->field_count; i++) {
        if (history->fields[i].variable == id ||
            history->fields[i].variable == wx_variables[id].daily)
            return true;
    }
    return history->field_count == 0;
}

static int write_flags_of_row(void *context, const struct store_row *row, struct error *err)
{
    const struct history *history = context;
    struct slice station;
    wx_stamp stamp;
    if (!schema_key_parse(row->key, QUERY_BY_OBSERVATION, &station, &stamp))
        return error_set(err, ERR_CORRUPT, "table observations has a row key that is not a time");
    char time[QUERY_TIME_BYTES];
    size_t time_bytes = query_time_print(stamp, QUERY_BY_OBSERVATION, time);

    for (const struct store_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        int id = wx_variable_find(cell->qualifier);
        if (id < 0 || !is_wanted(history, id))
            continue;
        struct slice rest = cell->value;
        struct slice status = slice_cut(&rest, ' ');
        struct slice test = slice_cut(&rest, ' ');
        struct decimal value;
        struct query_cell cells[] = {
            query_slice(station),
            query_slice(slice_of(time, time_bytes)),
            query_slice(cell->qualifier),
            decimal_parse(rest, &value) ? query_decimal(value) : QUERY_NO_CELL,
            query_text(wx_variables[id].unit),
            query_slice(status),
            query_slice(test),
        };
        TRY(query_row(history->call->result, cells, err));
    }
    return 0;
}

int history_write_flags(const struct history *history, struct error *err)
{
    static const struct query_column columns[] = {
        { "station", QUERY_TEXT, NULL },  { "time", QUERY_TIME, NULL },
        { "variable", QUERY_TEXT, NULL }, { "value", QUERY_NUMBER, NULL },
        { "unit", QUERY_TEXT, NULL },     { "status", QUERY_TEXT, NULL },
        { "test", QUERY_TEXT, NULL },
    };
    const struct query_call *call = history->call;
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    query_rule(call->result, "status",
               "a failed value is left out of every answer; a suspect or noted one stays");

    struct store_column family = store_column_parse(SLICE(SCHEMA_QC));
    struct store_read read = { .columns = &family, .column_count = 1 };
    for (size_t i = 0; i < history->station_count; i++) {
        char room[2][SCHEMA_KEY_BYTES];
        struct store_range range = schema_key_range(slice_from(history->stations[i].id),
                                                    QUERY_BY_OBSERVATION, history->range, room);
        TRY(schema_scan(call->view, schema_tables[SCHEMA_OBSERVATIONS].name, range, &read,
                        write_flags_of_row, (void *)history, err));
    }
    return 0;
}
