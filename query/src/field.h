/* The names of variables and of their statistics, as `vars` takes them. */
#ifndef QUERY_FIELD_H
#define QUERY_FIELD_H

#include "query/operation.h"
#include "query/series.h"

/* "precipitation", "mean_temp_max" */
const char *query_field_name(struct query_field field, struct arena *arena);
struct query_column query_field_column(struct query_field field, struct arena *arena);

/* Reads every `vars` and returns how many different fields they name. */
int query_arg_fields(const struct query_call *call, struct query_field out[QUERY_MAX_FIELDS],
                     struct error *err);

#endif
