#ifndef WEATHER_SUMMARY_DAYS_H
#define WEATHER_SUMMARY_DAYS_H

#include "summary/grid.h"
#include "weather/summary.h"

/* Makes the daily values of the rows in `grid`. */
void days_summarise(const struct wx_record *record, const struct wx_findings *findings,
                    const struct grid *grid, struct arena *arena, struct wx_summary *out);

#endif
