/* Sample statistics and distributions. An array here has no missing values. */
#ifndef WEATHER_CLIMATE_STATISTICS_H
#define WEATHER_CLIMATE_STATISTICS_H

#include "base/arena.h"
#include "weather/series.h"

/* The values that a series has, with their times. */
struct points {
    int count;
    double *times, *values;
};

/* Looks at every step-th value, from values[offset]. */
struct points points_of(struct wx_series series, int offset, int step, struct arena *arena);

/* The standard normal quantile that leaves 2.5% above it. */
#define Z_95 1.959963984540054

double mean_of(const double *values, int count);
/* With count - 1 as the divisor. */
double variance_of(const double *values, int count);
/* The sum of values[i] * values[i + lag]. */
double lagged_products(const double *values, int count, int lag);

void sort_values(double *values, int count);

/* Where a quantile lies in a sorted sample: `fraction` of the way from [low] to [high]. This is
 * Hyndman and Fan's type 8, which is median-unbiased. */
struct quantile_place {
    int low, high;
    double fraction;
};

struct quantile_place quantile_place(int count, double probability);

static inline double interpolate(double low, double high, double fraction)
{
    return low + fraction * (high - low);
}

double quantile_of(const double *sorted, int count, double probability);

double normal_cdf(double z);
double normal_quantile(double probability);
/* Of a gamma distribution with unit scale. */
double gamma_cdf(double x, double shape);
/* The chance that Student's t lies beyond -t or t. The degrees of freedom need not be whole. */
double student_tails(double t, double freedom);
/* The t for which that chance is 5%. */
double student_95(double freedom);

#endif
