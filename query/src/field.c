#include "field.h"

#include <strings.h>

#include "base/buf.h"
#include "base/suggest.h"
#include "query/schema.h"

const char *query_field_name(struct query_field field, struct arena *arena)
{
    const char *variable = wx_variables[field.variable].name;
    if (field.statistic == QUERY_VALUE)
        return variable;
    return arena_printf(arena, "%s%s", variable, schema_statistic_suffixes[field.statistic]);
}

struct query_column query_field_column(struct query_field field, struct arena *arena)
{
    const char *unit = field.statistic == QUERY_DAYS ? "days" : wx_variables[field.variable].unit;
    return (struct query_column){ query_field_name(field, arena), QUERY_NUMBER, unit };
}

static bool names_field(struct slice name, struct query_field field)
{
    const char *variable = wx_variables[field.variable].name;
    const char *suffix = schema_statistic_suffixes[field.statistic];
    size_t stem = strlen(variable);
    return name.size == stem + strlen(suffix) && !strncasecmp(name.data, variable, stem) &&
           !strncasecmp(name.data + stem, suffix, name.size - stem);
}

static int unknown_field(struct slice name, struct error *err)
{
    struct suggestion near = { .typed = name };
    struct buf all = { 0 };
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        suggest_consider(&near, wx_variables[id].name);
        buf_printf(&all, "%s%s", id ? ", " : "", wx_variables[id].name);
    }
    if (near.best)
        error_set(err, ERR_USAGE, "unknown variable '%.*s'; did you mean %s?", SLICE_ARGS(name),
                  near.best);
    else
        error_set(err, ERR_USAGE, "unknown variable '%.*s'; the variables are %s", SLICE_ARGS(name),
                  buf_text(&all));
    buf_release(&all);
    return ERR_USAGE;
}

static struct query_field field_at(int index)
{
    return (struct query_field){ index / QUERY_STATISTIC_COUNT, index % QUERY_STATISTIC_COUNT };
}

static int find_field(struct slice name, struct error *err)
{
    for (int index = 0; index < QUERY_MAX_FIELDS; index++) {
        if (names_field(name, field_at(index)))
            return index;
    }
    return unknown_field(name, err);
}

int query_arg_fields(const struct query_call *call, struct query_field out[QUERY_MAX_FIELDS],
                     struct error *err)
{
    const char *const *lists = args_list(call->args, "vars", NULL);
    const char *fallback[] = { args_text(call->args, "vars"), NULL };
    bool seen[QUERY_MAX_FIELDS] = { 0 };
    int count = 0;
    for (lists = *lists ? lists : fallback; *lists; lists++) {
        for (struct slice rest = slice_from(*lists); rest.size;) {
            struct slice name = slice_trim(slice_cut(&rest, ','));
            if (!name.size)
                continue;
            int index = find_field(name, err);
            if (index < 0)
                return error_prefix(err, index, "%s", args_label(call->args, "vars"));
            if (!seen[index])
                out[count++] = field_at(index);
            seen[index] = true;
        }
    }
    return count;
}
