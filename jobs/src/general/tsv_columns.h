/* What each field of importtsv's lines is. */
#ifndef JOBS_GENERAL_TSV_COLUMNS_H
#define JOBS_GENERAL_TSV_COLUMNS_H

#include "base/arena.h"
#include "store/schema.h"

struct tsv_columns {
    size_t field_count, key_field;
    struct tsv_column {
        struct slice family, qualifier; /* the family is terminated */
        size_t field;
    } * cells; /* all fields but the key, in the store's order */
    size_t cell_count;
    struct store_family *families;
    size_t family_count;
};

/* Reads "HBASE_ROW_KEY,family:qualifier,...". The result lives in `arena`. */
int tsv_columns_parse(const char *text, struct arena *arena, struct tsv_columns *out,
                      struct error *err);

#endif
