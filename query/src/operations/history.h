/* What the two halves of `query` share: values in query.c, and flags in flags.c. */
#ifndef QUERY_OPERATIONS_HISTORY_H
#define QUERY_OPERATIONS_HISTORY_H

#include "field.h"
#include "query/station.h"

struct history {
    const struct query_call *call;
    struct query_station *stations;
    size_t station_count;
    enum query_resolution by;
    struct query_range range;
    struct query_field fields[QUERY_MAX_FIELDS];
    size_t field_count;
};

/* Writes what quality control said of those fields, or of all if there are none. */
int history_write_flags(const struct history *history, struct error *err);

#endif
