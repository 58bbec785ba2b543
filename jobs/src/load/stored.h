/* Reading a station back from the tables, as it was before quality control. */
#ifndef JOBS_LOAD_STORED_H
#define JOBS_LOAD_STORED_H

#include "store/store.h"
#include "weather/qc.h"

/* A zeroed one is a station that is not stored. */
struct stored_station {
    struct wx_facts facts;
    size_t row_count;
    uint32_t variables; /* a bit for each that it has */
};

/* Reads the row of `stations`, into `arena`. */
int stored_station_find(struct store_view *view, struct slice id, struct arena *arena,
                        struct stored_station *out, struct error *err);

/* Makes its record in `arena`, with room for `spare_rows` more, and gives its findings as they
 * stand in the table. */
int stored_station_read(struct store_view *view, struct slice id,
                        const struct stored_station *station, size_t spare_rows,
                        struct arena *arena, struct wx_record *record, struct wx_findings *findings,
                        struct error *err);

#endif
