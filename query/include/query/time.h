/* Times as users write and read them, at each resolution. A day, a month or a year is held as the
 * stamp of its first day as a whole. */
#ifndef QUERY_TIME_H
#define QUERY_TIME_H

#include "base/error.h"
#include "weather/calendar.h"

enum query_resolution { QUERY_BY_OBSERVATION, QUERY_BY_DAY, QUERY_BY_MONTH, QUERY_BY_YEAR };
#define QUERY_RESOLUTION_NAMES "observation|day|month|year"

/* Both ends are included. */
struct query_range {
    wx_stamp first, last;
};
#define QUERY_ALL_TIME ((struct query_range){ 0, UINT32_MAX })

/* Reads a year, a month, a day or a minute (1961, 1961-01, 1961-01-01, 1961-01-01T12:00) as the
 * stamps that it spans. Fails with ERR_USAGE. */
int query_time_parse(struct slice text, struct query_range *out, struct error *err);

/* Reads a span of years such as 1961-1990, or any one time, or two joined by a slash. */
int query_period_parse(struct slice text, struct query_range *out, struct error *err);

/* Writes ISO 8601 and returns its length. An observation of a whole day is written as a date. */
enum { QUERY_TIME_BYTES = 16 };
size_t query_time_print(wx_stamp stamp, enum query_resolution by, char out[QUERY_TIME_BYTES]);

/* The same, but quicker, where `out` holds the text of `previous`. UINT32_MAX is none. */
size_t query_time_reprint(wx_stamp stamp, wx_stamp previous, enum query_resolution by,
                          char out[QUERY_TIME_BYTES]);

static inline wx_stamp query_stamp_of_date(int year, int month, int day)
{
    return wx_stamp_of(wx_day_of_date((struct wx_date){ year, month, day }), WX_WHOLE_DAY);
}

/* The day, month or year that holds `stamp`, and the one after it. */
wx_stamp query_time_floor(wx_stamp stamp, enum query_resolution by);
wx_stamp query_time_next(wx_stamp stamp, enum query_resolution by);

#endif
