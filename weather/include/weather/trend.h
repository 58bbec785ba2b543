/* Trends and breaks in yearly values. A missing year is a gap in time; the rest never close up. */
#ifndef WEATHER_TREND_H
#define WEATHER_TREND_H

#include "base/error.h"
#include "weather/series.h"

enum { WX_TREND_MIN_YEARS = 10, WX_TREND_MIN_PERCENT = 70 };

/* intercept + slope * year, with the slope's 95% interval. */
struct wx_line {
    double intercept, slope;
    double low, high;
};

/* A shift of level. A steady trend looks like one too. */
struct wx_break {
    double statistic;
    int year; /* the last before the shift */
};

struct wx_trend {
    struct wx_line ols, sen;
    int kendall_s;
    double p_value; /* Mann-Kendall's, two-sided */
    /* The least-squares residuals' correlation from one year to the next; the number of independent
     * years that it leaves; and the slope's p-value on that many, or NAN if they are too few. */
    double autocorrelation, effective_years, adjusted_p_value;
    struct wx_break pettitt, snht;
    double pettitt_p_value;
};

/* Fails with ERR_INPUT and the reason if the values are all equal, are fewer than
 * WX_TREND_MIN_YEARS, or fill less than `min_percent` of the span from the first to the last. */
int wx_trend(struct wx_series years, int min_percent, struct wx_trend *out, struct error *err);

#endif
