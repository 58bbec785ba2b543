/* Regular series, the input of every statistic. */
#ifndef WEATHER_SERIES_H
#define WEATHER_SERIES_H

#include <math.h>

#include "weather/calendar.h"

/* One value a day, a month or a year, in the variable's unit. NAN is missing. */
struct wx_series {
    int first; /* the time of values[0]: a wx_day, a month number or a year */
    int count;
    const double *values;
};

/* A range of years, both ends included. */
struct wx_years {
    int first, last;
};

/* Months are numbered from January of the year 0, so number / 12 is the year. */
static inline int wx_month_number(int year, int month)
{
    return year * 12 + month - 1;
}

static inline wx_day wx_month_start(int month_number)
{
    return wx_day_of_date((struct wx_date){ month_number / 12, month_number % 12 + 1, 1 });
}

static inline wx_day wx_new_year(int year)
{
    return wx_month_start(year * 12);
}

/* The time after the last. */
static inline int wx_series_end(struct wx_series series)
{
    return series.first + series.count;
}

/* The value at any time: NAN outside the series. */
static inline double wx_series_at(struct wx_series series, int time)
{
    return time >= series.first && time < wx_series_end(series) ? series.values[time - series.first]
                                                                : NAN;
}

static inline int wx_years_count(struct wx_years years)
{
    return years.last - years.first + 1;
}

/* How many values are not missing. */
int wx_series_present(struct wx_series series);

/* The part from time `first` to just before `end`. It borrows from `series`. */
struct wx_series wx_series_between(struct wx_series series, int first, int end);

/* Without the missing values at either end. It borrows from `series`. */
struct wx_series wx_series_trim(struct wx_series series);

struct wx_record {
    double value;
    int time; /* of its first occurrence */
    int ties; /* how often it came again */
};

/* Zeroed, it has seen nothing, and its records mean nothing. */
struct wx_extremes {
    struct wx_record highest, lowest;
    int count;
};

/* Takes values in order of time, and ignores a missing one. */
void wx_extremes_add(struct wx_extremes *extremes, int time, double value);
struct wx_extremes wx_series_extremes(struct wx_series series);

/* "January" for 1. */
const char *wx_month_name(int month);

#endif
