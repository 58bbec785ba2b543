#include "frame/traces.h"

#include <stdlib.h>

#include "base/memory.h"

struct collector {
    struct query_sink sink;
    struct traces *traces;
    struct arena *arena;
    const struct query_table *table; /* NULL while it is not one to collect */
    int station, time, variable;     /* columns, or -1 */
    size_t group; /* the first trace of the rows now coming, or SIZE_MAX before the table's first */
    size_t value_count;
    bool found;
};

static int column_named(const struct query_table *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (!strcmp(table->columns[i].name, name))
            return (int)i;
    return -1;
}

static void begin_table(struct query_sink *sink, const struct query_table *table)
{
    struct collector *self = (struct collector *)sink;
    self->station = column_named(table, "station");
    self->time = column_named(table, "time");
    self->variable = column_named(table, "variable");
    /* Without their status, values that failed quality control would pass for data. */
    bool flagged = column_named(table, "status") >= 0;
    self->table = self->station >= 0 && self->time >= 0 && !flagged ? table : NULL;
    self->found |= self->table != NULL;
    self->group = SIZE_MAX;
}

static bool continues_group(const struct collector *self, const struct query_cell *cells)
{
    if (self->group >= self->traces->count)
        return false;
    const struct trace *trace = &self->traces->of[self->group];
    return slice_equal(cells[self->station].text, slice_from(trace->station)) &&
           (self->variable < 0 ||
            slice_equal(cells[self->variable].text, slice_from(trace->variable)));
}

/* Operations write a station's rows, and a variable's, together. */
static void begin_group(struct collector *self, const struct query_cell *cells)
{
    struct traces *traces = self->traces;
    struct trace trace = { .station = arena_copy(self->arena, cells[self->station].text).data };
    const char *own_unit = NULL;
    if (self->variable >= 0) {
        trace.variable = arena_copy(self->arena, cells[self->variable].text).data;
        int id = wx_variable_find(cells[self->variable].text);
        own_unit = id >= 0 ? wx_variables[id].unit : NULL;
    }
    self->group = traces->count;
    for (size_t i = 0; i < self->table->column_count; i++) {
        const struct query_column *column = &self->table->columns[i];
        if (column->type == QUERY_NUMBER) {
            trace.column = column->name;
            trace.unit = column->unit ? column->unit : own_unit;
            ARRAY_RESERVE(traces->of, traces->capacity, traces->count + 1);
            traces->of[traces->count++] = trace;
        }
    }
}

static struct trace_point point_of(struct query_range range)
{
    int32_t start = wx_stamp_day(range.first) * WX_MINUTES_PER_DAY + wx_stamp_minute(range.first);
    bool reading = wx_stamp_minute(range.last) != WX_WHOLE_DAY;
    return (struct trace_point){
        .start = start,
        .end = reading ? start : (wx_stamp_day(range.last) + 1) * WX_MINUTES_PER_DAY,
    };
}

static int add_row(struct query_sink *sink, const struct query_cell *cells, struct error *err)
{
    struct collector *self = (struct collector *)sink;
    struct traces *traces = self->traces;
    if (!self->table)
        return 0;
    struct query_range range;
    TRY(query_time_parse(cells[self->time].text, &range, err));
    struct trace_point point = point_of(range);
    ARRAY_RESERVE(traces->times, traces->time_capacity, traces->time_count + 1);
    traces->times[traces->time_count++] = point;
    if (!continues_group(self, cells))
        begin_group(self, cells);

    for (size_t i = 0, next = self->group; i < self->table->column_count; i++) {
        if (self->table->columns[i].type != QUERY_NUMBER)
            continue;
        struct trace *trace = &traces->of[next++];
        if (cells[i].kind == QUERY_CELL_NUMBER) {
            point.value = decimal_to_double(cells[i].number);
            ARRAY_RESERVE(trace->points, trace->capacity, trace->count + 1);
            trace->points[trace->count++] = point;
            self->value_count++;
        }
    }
    if (self->value_count + traces->time_count > TRACES_MAX_VALUES)
        return error_set(err, ERR_LIMIT, "this output holds up to %d million values; ask for less",
                         TRACES_MAX_VALUES / 1000000);
    return 0;
}

static int end(struct query_sink *sink, const struct query_remark *remarks, struct error *err)
{
    struct collector *self = (struct collector *)sink;
    self->traces->remarks = remarks;
    if (self->found)
        return 0;
    return error_set(err, ERR_USAGE,
                     "this --output is for values through time, which this "
                     "command does not give; try table, csv or json");
}

int traces_collect(struct traces *traces, const struct cli_call *call,
                   const struct query_operation *operation, struct error *err)
{
    *traces = (struct traces){ 0 };
    struct collector collector = { { begin_table, add_row, end }, traces, .arena = call->arena };
    return cli_run_into(call, operation, &collector.sink, err);
}

void traces_release(struct traces *traces)
{
    for (size_t i = 0; i < traces->count; i++)
        free(traces->of[i].points);
    free(traces->of);
    free(traces->times);
}

void trace_time_text(struct trace_point point, char out[QUERY_TIME_BYTES + 1])
{
    int days = (point.end - point.start) / WX_MINUTES_PER_DAY;
    enum query_resolution by = days > 31  ? QUERY_BY_YEAR
                               : days > 1 ? QUERY_BY_MONTH
                               : days > 0 ? QUERY_BY_DAY
                                          : QUERY_BY_OBSERVATION;
    wx_stamp stamp =
        wx_stamp_of(point.start / WX_MINUTES_PER_DAY, point.start % WX_MINUTES_PER_DAY);
    out[query_time_print(stamp, by, out)] = '\0';
}
