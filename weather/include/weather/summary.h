/* A record's days, months and years, by the rules of docs/rules.md. */
#ifndef WEATHER_SUMMARY_H
#define WEATHER_SUMMARY_H

#include "weather/qc.h"

enum wx_period { WX_DAYS, WX_MONTHS, WX_YEARS, WX_PERIOD_COUNT };

/* Days have only WX_VALUE. A count of days is a value like any other, times WX_ONE. */
enum wx_statistic { WX_VALUE, WX_LOWEST, WX_HIGHEST, WX_DAY_COUNT, WX_STATISTIC_COUNT };

/* A row for each period that the record touches, though it may have no value. Its stamp is that
 * of its first day, as a whole. The series have no marks. */
struct wx_summary {
    size_t row_count;
    wx_stamp *stamps;
    struct wx_series series[WX_STATISTIC_COUNT][WX_VARIABLE_COUNT];
};

/* Summarises a record that has been through quality control, in `arena`. Only the years from
 * `first_year` to `last_year` come out right; parts of their neighbours may appear too. */
void wx_summarise(const struct wx_record *record, const struct wx_findings *findings,
                  int first_year, int last_year, struct arena *arena,
                  struct wx_summary out[WX_PERIOD_COUNT]);

#endif
