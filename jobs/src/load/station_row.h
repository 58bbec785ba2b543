/* A row of the `stations` table, on its way from a reducer to rank 0. */
#ifndef JOBS_LOAD_STATION_ROW_H
#define JOBS_LOAD_STATION_ROW_H

#include "weather/record.h"

/* Appends the id, then the cells as one string of qualifiers and values, each a string. */
void station_row_write(struct buf *out, struct slice id, const struct wx_record *record);

#endif
