/* Reading a station back from the tables, as it was before quality control. */
#ifndef JOBS_LOAD_STORED_H
#define JOBS_LOAD_STORED_H

#include "store/store.h"
#include "weather/qc.h"

struct stored_station {
    struct wx_record record;     /* no rows if the station is new */
    struct wx_findings findings; /* as they stand in the table; the caller releases them */
};

/* Makes the record in `arena`, and reuses the room of `out->findings`. */
int stored_station_read(struct store_view *view, struct slice id, struct arena *arena,
                        struct stored_station *out, struct error *err);

#endif
