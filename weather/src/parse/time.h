/* Dates and times of day as people write them. A reader returns NULL, or why it cannot. */
#ifndef WEATHER_PARSE_TIME_H
#define WEATHER_PARSE_TIME_H

#include "weather/calendar.h"
#include "weather/source.h"

struct written_date {
    struct wx_date date; /* not yet known to exist */
    bool year_first;
    int day_at;        /* where the day's digits are, if there are two; else -1 */
    struct slice rest; /* what follows, such as "T12:00" */
};

/* Reads 1961-01-31, 1961/1/31, 19610131, 31/01/1961, 31.1.1961 or, by `order`, 01/31/1961. */
const char *date_read(struct slice text, enum wx_date_order order, struct written_date *out);

struct written_clock {
    int minute;      /* since midnight, up to 24:00 */
    int bare_digits; /* how many digits a bare number has; 0 if written like 12:00 */
    bool has_offset;
    int offset_minutes; /* east of UTC */
};

/* Reads 12:00, T12:00:00Z, 12:00-03:00, 1:00 PM, 1200, "1200 UTC" or 12. A spreadsheet strips 0010
 * to 10, so `short_is_minutes` says what a bare number below 100 means. Seconds are dropped. */
const char *clock_read(struct slice text, bool short_is_minutes, struct written_clock *out);

#endif
