/* Dates and times on a station's own clock. The calendar is Gregorian throughout. */
#ifndef WEATHER_CALENDAR_H
#define WEATHER_CALENDAR_H

#include <stdint.h>

#include "base/slice.h"

enum { WX_FIRST_YEAR = 1600, WX_LAST_YEAR = 2399, WX_MINUTES_PER_DAY = 1440 };

struct wx_date {
    int year, month, day;
};

/* Days since 1 January of WX_FIRST_YEAR. */
typedef int32_t wx_day;

int wx_days_in_month(int year, int month);
bool wx_date_valid(struct wx_date date);
wx_day wx_day_of_date(struct wx_date date);
struct wx_date wx_date_of_day(wx_day day);

/* A day and a minute of it, or the day as a whole. Stamps sort as their row keys do. */
typedef uint32_t wx_stamp;
enum { WX_MINUTE_BITS = 11, WX_WHOLE_DAY = (1 << WX_MINUTE_BITS) - 1 };

static inline wx_stamp wx_stamp_of(wx_day day, int minute)
{
    return (wx_stamp)day << WX_MINUTE_BITS | (wx_stamp)minute;
}

static inline wx_day wx_stamp_day(wx_stamp stamp)
{
    return (wx_day)(stamp >> WX_MINUTE_BITS);
}

/* Minutes since midnight, or WX_WHOLE_DAY. */
static inline int wx_stamp_minute(wx_stamp stamp)
{
    return (int)(stamp & WX_WHOLE_DAY);
}

/* Minutes from one stamp to a later one of the same kind. */
static inline int wx_stamp_gap(wx_stamp from, wx_stamp to)
{
    return (wx_stamp_day(to) - wx_stamp_day(from)) * WX_MINUTES_PER_DAY + wx_stamp_minute(to) -
           wx_stamp_minute(from);
}

#endif
