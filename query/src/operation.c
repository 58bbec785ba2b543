#include "query/operation.h"

#include "field.h"

#define OPERATION(name) extern const struct query_operation query_operation_##name;
#include "operations.def"
#undef OPERATION

const struct query_operation *const query_operations[] = {
#define OPERATION(name) &query_operation_##name,
#include "operations.def"
    NULL,
};

const struct query_operation *query_operation_find(const char *name)
{
    const struct query_operation *const *operation = query_operations;
    while (*operation && strcmp((*operation)->name, name) != 0)
        operation++;
    return *operation;
}

int query_run(const struct query_operation *operation, const struct query_call *call,
              struct error *err)
{
    TRY(operation->run(call, err));
    struct query_sink *sink = call->result->sink;
    return sink->end(sink, call->result->remarks, err);
}

static int read_times(const struct query_call *call, const char *name,
                      int (*parse)(struct slice, struct query_range *, struct error *),
                      struct query_range *out, struct error *err)
{
    const char *text = args_text(call->args, name);
    *out = QUERY_ALL_TIME;
    if (text && parse(slice_from(text), out, err) < 0)
        return error_prefix(err, ERR_USAGE, "%s", args_label(call->args, name));
    return 0;
}

int query_arg_range(const struct query_call *call, struct query_range *out, struct error *err)
{
    struct query_range from, to;
    TRY(read_times(call, "from", query_time_parse, &from, err));
    TRY(read_times(call, "to", query_time_parse, &to, err));
    if (from.first > to.last)
        return error_set(err, ERR_USAGE, "%s %s is after %s %s", args_label(call->args, "from"),
                         args_text(call->args, "from"), args_label(call->args, "to"),
                         args_text(call->args, "to"));
    *out = (struct query_range){ from.first, to.last };
    return 0;
}

int query_arg_period(const struct query_call *call, const char *name, struct query_range *out,
                     struct error *err)
{
    return read_times(call, name, query_period_parse, out, err);
}

int query_arg_variables(const struct query_call *call, enum wx_variable_id out[WX_VARIABLE_COUNT],
                        struct error *err)
{
    struct query_field fields[QUERY_MAX_FIELDS];
    int count = query_arg_fields(call, fields, err);
    for (int i = 0; i < count; i++) {
        if (fields[i].statistic != QUERY_VALUE)
            return error_set(err, ERR_USAGE, "%s: give a variable such as %s, not %s",
                             args_label(call->args, "vars"), wx_variables[fields[i].variable].name,
                             query_field_name(fields[i], call->arena));
        out[i] = fields[i].variable;
    }
    return count;
}
