/* The read operations. Each is a command, a path under /api and an entry of the OpenAPI
 * description, all derived from one `struct query_operation` named in src/operations.def. */
#ifndef QUERY_OPERATION_H
#define QUERY_OPERATION_H

#include "base/args.h"
#include "query/result.h"
#include "query/time.h"

struct store_view;

struct query_call {
    const struct args *args;
    struct store_view *view; /* one snapshot, which may have no tables yet */
    struct arena *arena;     /* lasts until the answer is written */
    struct query_result *result;
    void *context;                        /* the operation's */
    struct query_station_cache *stations; /* of `view`; may be NULL */
};

struct query_operation {
    const char *name, *summary;
    const char *description, *examples; /* as for a command; may be NULL */
    const struct param *params;         /* `output` and `root` are added to these */
    const char *batch_params[2];        /* parameters that send the command to the batch program */
    bool has_series; /* gives values by station and time, which suit a chart or NetCDF */
    void *context;   /* for an operation that is not listed, and is made for one call */
    bool quick;      /* takes no longer than its output does to write */
    bool costly;     /* may compute for more than a few milliseconds */

    /* Runs on any thread, beside others, and may be abandoned when a row fails. ERR_USAGE is
     * HTTP's 400, ERR_NOT_FOUND 404, and ERR_INPUT (the data allow no answer) 422. */
    int (*run)(const struct query_call *call, struct error *err);
};

/* Ends with NULL. */
extern const struct query_operation *const query_operations[];

/* NULL if there is none of that name. */
const struct query_operation *query_operation_find(const char *name);

/* Runs the operation and ends its result. */
int query_run(const struct query_operation *operation, const struct query_call *call,
              struct error *err);

/* Parameters that several operations take, and their readers. */

#define QUERY_PARAM_STATION                                                           \
    {                                                                                 \
        .name = "station", .value = "STATION", .help = "A station's id, or its name", \
        .positional = true, .required = true                                          \
    }
#define QUERY_PARAMS_RANGE                                                               \
    { .name = "from", .value = "TIME", .help = "The first year, month, day or minute" }, \
    {                                                                                    \
        .name = "to", .value = "TIME", .help = "The last year, month, day or minute"     \
    }

#define QUERY_PARAM_LIMIT                                                                       \
    {                                                                                           \
        .name = "limit", .value = "N", .help = "At most this many rows", .type = PARAM_INTEGER, \
        .min = 1, .max = INT32_MAX                                                              \
    }

/* Reads `from` and `to`. An absent end is that of QUERY_ALL_TIME. */
int query_arg_range(const struct query_call *call, struct query_range *out, struct error *err);

/* Reads a period such as 1961-1990. An absent one is QUERY_ALL_TIME. */
int query_arg_period(const struct query_call *call, const char *name, struct query_range *out,
                     struct error *err);

/* Reads the names in `vars`, separated by commas, and returns how many: 0 if it is absent. */
int query_arg_variables(const struct query_call *call, enum wx_variable_id out[WX_VARIABLE_COUNT],
                        struct error *err);

#endif
