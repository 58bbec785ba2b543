#ifndef WEATHER_SUMMARY_MEAN_H
#define WEATHER_SUMMARY_MEAN_H

#include "base/decimal.h"
#include "weather/variable.h"

/* Rounded to four decimals, as every derived mean is stored. */
static inline wx_value mean_of(wx_value sum, int count)
{
    const wx_value step = WX_ONE / 10000;
    return divide_rounded(sum, count * step) * step;
}

#endif
