/* Writing a station's record and its summaries as rows of the series tables. */
#ifndef JOBS_LOAD_TABLES_H
#define JOBS_LOAD_TABLES_H

#include "query/schema.h"
#include "weather/summary.h"

struct table_writer {
    struct store_bulk_writer *bulk;
    struct arena *scratch;
    struct buf flags; /* more scratch, which the caller releases */
    /* "precipitation_days" and so on. */
    struct slice qualifiers[WX_STATISTIC_COUNT][WX_VARIABLE_COUNT];
};

/* The qualifiers live in `arena`. */
void table_writer_init(struct table_writer *writer, struct arena *arena, struct arena *scratch);

/* `chosen` has a byte for each row, and those that are set replace the stored ones. With NULL,
 * the station is new and all are written. */
int table_write_observations(struct table_writer *writer, struct slice station,
                             const struct wx_record *record, const struct wx_findings *findings,
                             const uint8_t *chosen, struct error *err);
int table_write_summary(struct table_writer *writer, struct slice station, enum wx_period period,
                        const struct wx_summary *summary, const uint8_t *chosen, struct error *err);

#endif
