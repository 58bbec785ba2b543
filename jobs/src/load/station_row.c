#include "load/station_row.h"

#include "query/time.h"

static void add_cell(struct buf *cells, const char *qualifier, struct slice value)
{
    write_string(cells, slice_from(qualifier));
    write_string(cells, value);
}

static void add_date(struct buf *cells, const char *qualifier, wx_stamp stamp)
{
    char text[QUERY_TIME_BYTES];
    add_cell(cells, qualifier,
             slice_of(text, query_time_print(stamp | WX_WHOLE_DAY, QUERY_BY_DAY, text)));
}

/* Whether the variable has a cell in the table, where calms are apart from directions. */
static bool is_observed(const struct wx_record *record, enum wx_variable_id id)
{
    for (int span = 0; span < WX_SPAN_COUNT; span++) {
        const struct wx_series *series =
            &record->series[span][id == WX_WIND_CALM ? WX_WIND_DIRECTION : id];
        for (size_t i = 0; i < series->count; i++)
            if (id == WX_WIND_CALM ? series->values[i] == 0
                                   : id != WX_WIND_DIRECTION || series->values[i] != 0)
                return true;
    }
    return false;
}

static void add_extent(struct buf *cells, const struct wx_record *record)
{
    struct buf text = { 0 };
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (!is_observed(record, id))
            continue;
        buf_add_text(&text, text.size ? "," : "");
        buf_add_text(&text, wx_variables[id].name);
    }
    add_cell(cells, "variables", buf_slice(&text));
    text.size = 0;
    buf_printf(&text, "%zu", record->row_count);
    add_cell(cells, "rows", buf_slice(&text));
    buf_release(&text);
    add_date(cells, "first", record->stamps[0]);
    add_date(cells, "last", record->stamps[record->row_count - 1]);
}

void station_row_write(struct buf *out, struct slice id, const struct wx_record *record)
{
    struct buf cells = { 0 };
    for (int fact = 0; fact < WX_FACT_COUNT; fact++)
        if (record->facts.of[fact].size)
            add_cell(&cells, wx_fact_names[fact], record->facts.of[fact]);
    if (record->row_count)
        add_extent(&cells, record);
    write_string(out, id);
    write_string(out, buf_slice(&cells));
    buf_release(&cells);
}
