/* An operation's answer as series in memory, for the outputs that cannot stream: charts and NetCDF.
 * They come from each table that has the columns `station` and `time`. */
#ifndef CLI_TRACES_H
#define CLI_TRACES_H

#include "frame/operation.h"

enum { TRACES_MAX_VALUES = 200000000 };

/* Times are minutes since wx_day 0. A reading ends as it starts. */
struct trace_point {
    int32_t start, end;
    double value;
};

/* One numeric column at one station, in order of time, without its missing values. */
struct trace {
    const char *station, *column;
    const char *variable; /* from the table's column of that name; NULL if it has none */
    const char *unit;     /* may be NULL */
    struct trace_point *points;
    size_t count, capacity;
};

/* Strings and remarks live in the call's arena. */
struct traces {
    struct trace *of;
    size_t count, capacity;
    struct trace_point *times; /* of every row, even one without values, in no order */
    size_t time_count, time_capacity;
    const struct query_remark *remarks;
};

/* Runs the operation. Fails with ERR_USAGE if it has no such table. Release whatever the result. */
int traces_collect(struct traces *traces, const struct cli_call *call,
                   const struct query_operation *operation, struct error *err);
void traces_release(struct traces *traces);

/* The point's time as the operation wrote it. */
void trace_time_text(struct trace_point point, char out[QUERY_TIME_BYTES + 1]);

#endif
